/** An environment whose one Deployment has these lines in its pod's and its container's spec. */
export const deployed = ({ pod = '', container = '', settings = '' } = {}) => ({
  'pollwise.yaml': `environments: { prod: [deploy/prod.yaml] }\n${settings}`,
  'deploy/prod.yaml': `apiVersion: apps/v1
kind: Deployment
metadata: { name: billing }
spec:
  template:
    spec:
      ${pod}
      containers:
        - name: billing
          image: billing
          ${container}
`,
});
