import helmet from 'helmet';

const SELF = "'self'";
const NONE = "'none'";

export const securityHeaders = helmet({
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: NONE,
      scriptSrc: SELF,
      styleSrc: SELF,
      fontSrc: SELF,
      connectSrc: SELF,
      manifestSrc: SELF,
      imgSrc: [SELF, 'blob:'],
      mediaSrc: [SELF, 'blob:'],
      formAction: SELF,
      baseUri: NONE,
      frameAncestors: NONE,
    },
  },
  strictTransportSecurity: { includeSubDomains: false },
  xFrameOptions: { action: 'deny' },
});
