import helmet from 'helmet';

const SELF = "'self'";
const NONE = "'none'";

export const securityHeaders = helmet({
  // Nothing inline, nothing from elsewhere, and no way to turn a string into markup.
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: NONE,
      scriptSrc: SELF,
      styleSrc: SELF,
      fontSrc: SELF,
      connectSrc: SELF,
      imgSrc: [SELF, 'blob:'],
      mediaSrc: 'blob:',
      formAction: SELF,
      baseUri: NONE,
      frameAncestors: NONE,
      requireTrustedTypesFor: "'script'",
      trustedTypes: NONE,
    },
  },
  strictTransportSecurity: { includeSubDomains: false },
  xFrameOptions: { action: 'deny' },
});
