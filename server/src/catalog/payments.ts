import { capitalised } from '../text/names';
import type { EffectEntry } from './model';
import type { RemoteModel } from './write-model';

type Provider = Omit<EffectEntry, 'kind' | 'write'>;

const payment = (provider: Provider, write: Omit<RemoteModel, 'kind'>): EffectEntry => ({
  kind: 'remote',
  ...provider,
  write: { kind: 'payment', ...write },
});

/** Stripe's resources whose creation moves money. Capturing or confirming one twice is refused. */
const STRIPE_RESOURCES = [
  'paymentIntents',
  'charges',
  'refunds',
  'transfers',
  'payouts',
  'subscriptions',
  'invoiceItems',
];
const STRIPE_MODELS = /^com\.stripe\.model\.(PaymentIntent|Charge|Refund|Transfer|Payout|Subscription|InvoiceItem)$/;

const STRIPE_JAVA = {
  keys: ['setIdempotencyKey'],
  keyCarrier: 1,
  fixes: [
    {
      arguments: 1,
      edit: { argument: 'RequestOptions.builder().setIdempotencyKey("{operation}-" + {key}).build()' },
      imports: ['com.stripe.net.RequestOptions'],
    },
  ],
};

const JVM = [
  payment({ library: 'Stripe', types: [STRIPE_MODELS], methods: ['create'] }, STRIPE_JAVA),
  payment(
    { library: 'Stripe', types: ['com.stripe.StripeClient'], via: STRIPE_RESOURCES, methods: ['create'] },
    STRIPE_JAVA,
  ),
  payment(
    {
      library: 'Braintree',
      types: ['com.braintreegateway.BraintreeGateway'],
      via: ['transaction'],
      methods: ['sale', 'credit'],
    },
    { keys: ['apiRequestKey'] },
  ),
  payment(
    {
      library: 'Adyen',
      types: [/^com\.adyen\.service\.(Checkout|checkout\.(Payments|Modifications)Api)$/],
      methods: ['payments', 'refundCapturedPayment'],
    },
    { keys: ['idempotencyKey', 'setIdempotencyKey'], keyCarrier: 1 },
  ),
  payment(
    { library: 'PayPal', types: [/^com\.paypal\.sdk\./], methods: ['refundCapturedPayment'] },
    { keys: ['paypalRequestId', 'setPaypalRequestId'] },
  ),
  payment(
    { library: 'Square', types: [/^com\.squareup\.square\./], methods: ['createPayment'] },
    { keys: ['idempotencyKey', 'Builder:1', 'CreatePaymentRequest:1'] },
  ),
  payment(
    {
      library: 'Square',
      types: ['com.squareup.square.SquareClient'],
      via: ['payments', 'refunds'],
      methods: ['create', 'refundPayment'],
    },
    { keys: ['idempotencyKey'] },
  ),
  payment(
    { library: 'Razorpay', types: ['com.razorpay.RazorpayClient'], via: ['payments', 'Payments'], methods: ['refund'] },
    { keys: ['receipt'], keyCarrier: -1 },
  ),
];

const NODE = [
  payment(
    { library: 'Stripe', types: ['stripe'], via: STRIPE_RESOURCES, methods: ['create'], async: true },
    {
      keys: ['idempotencyKey', 'idempotency_key'],
      keyCarrier: 1,
      fixes: [{ edit: { option: 'idempotencyKey: `{operation}-${{key}}`', position: 1 } }],
    },
  ),
  payment(
    { library: 'Braintree', types: ['braintree'], via: ['transaction'], methods: ['sale', 'credit'], async: true },
    { keys: ['apiRequestKey'] },
  ),
  payment(
    { library: 'Adyen', types: ['@adyen/api-library'], methods: ['payments', 'refundCapturedPayment'], async: true },
    { keys: ['idempotencyKey'], keyCarrier: 1 },
  ),
  payment(
    { library: 'PayPal', types: ['@paypal/paypal-server-sdk'], methods: ['refundCapturedPayment'], async: true },
    { keys: ['paypalRequestId'] },
  ),
  payment(
    {
      library: 'Square',
      types: ['square', 'square/legacy'],
      via: ['payments', 'paymentsApi', 'refunds', 'refundsApi'],
      methods: ['create', 'createPayment', 'refundPayment'],
      async: true,
    },
    { keys: ['idempotencyKey'] },
  ),
  payment(
    { library: 'Razorpay', types: ['razorpay'], via: ['payments'], methods: ['refund'], async: true },
    { keys: ['receipt'], keyCarrier: 1 },
  ),
];

const STRIPE_NET = {
  keys: ['IdempotencyKey'],
  keyCarrier: 1,
  lastCarrier: 1,
  fixes: [
    {
      arguments: 1,
      edit: { argument: 'new RequestOptions { IdempotencyKey = "{operation}-" + {key} }' },
      imports: ['Stripe'],
    },
  ],
};

const DOTNET = [
  { types: STRIPE_RESOURCES.map((name) => `Stripe.${capitalised(name).slice(0, -1)}Service`) },
  { types: ['Stripe.StripeClient'], via: STRIPE_RESOURCES.map(capitalised) },
].flatMap((service) => {
  const provider = { library: 'Stripe', ...service, parameters: ['options', 'requestOptions'] };
  return [
    payment({ ...provider, methods: ['Create'] }, STRIPE_NET),
    payment({ ...provider, methods: ['CreateAsync'], async: true }, STRIPE_NET),
  ];
});

export const PAYMENTS: readonly EffectEntry[] = [...JVM, ...NODE, ...DOTNET];
