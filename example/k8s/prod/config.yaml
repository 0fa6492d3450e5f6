# Production's Deployment takes these as variables, and they win over application.yml.
apiVersion: v1
kind: ConfigMap
metadata:
  name: billing-config
data:
  BILLING_RATES_URL: http://rates/rates/{currency}
  SPRING_KAFKA_BOOTSTRAP_SERVERS: kafka:9092
  SPRING_KAFKA_CONSUMER_MAX_POLL_RECORDS: '400'
