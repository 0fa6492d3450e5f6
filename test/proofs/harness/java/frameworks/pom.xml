<?xml version="1.0" encoding="UTF-8"?>
<!-- What a framework adds to the libraries of the pom.xml above. Give its name as -Dframework. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>pollwise</groupId>
  <artifactId>frameworks</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <profiles>
    <profile>
      <id>cloud-stream</id>
      <activation><property><name>framework</name><value>cloud-stream</value></property></activation>
      <dependencies>
        <dependency>
          <groupId>org.springframework.cloud</groupId><artifactId>spring-cloud-stream-binder-kafka</artifactId><version>4.3.0</version>
          <exclusions><exclusion><groupId>org.springframework.boot</groupId><artifactId>spring-boot-starter-logging</artifactId></exclusion></exclusions>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>smallrye</id>
      <activation><property><name>framework</name><value>smallrye</value></property></activation>
      <dependencies>
        <dependency><groupId>io.smallrye.reactive</groupId><artifactId>smallrye-reactive-messaging-kafka</artifactId><version>4.28.0</version></dependency>
        <dependency><groupId>io.smallrye.config</groupId><artifactId>smallrye-config</artifactId><version>3.13.2</version></dependency>
        <dependency><groupId>io.smallrye.reactive</groupId><artifactId>mutiny-reactive-streams-operators</artifactId><version>2.8.0</version></dependency>
        <dependency><groupId>org.jboss.weld.se</groupId><artifactId>weld-se-core</artifactId><version>5.1.6.Final</version></dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
