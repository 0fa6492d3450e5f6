// The build keeps this file apart, for the AWS libraries are large.
export { generateAuthToken, generateAuthTokenFromProfile } from 'aws-msk-iam-sasl-signer-js';
