/** The system's programs, and the settings that they need. The rest of /etc may hold secrets. */
export const SYSTEM_PATHS = [
  ...['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store', '/home/linuxbrew/.linuxbrew'],
  ...`alternatives ca-certificates ca-certificates.conf crypto-policies fonts group hosts ld.so.cache ld.so.conf
    ld.so.conf.d localtime mime.types nsswitch.conf os-release passwd pki/ca-trust pki/tls/cert.pem pki/tls/certs
    pki/tls/openssl.cnf protocols services ssl/cert.pem ssl/certs ssl/openssl.cnf terminfo timezone`
    .split(/\s+/)
    .map((name) => `/etc/${name}`),
];

export const MACOS_PATHS = [
  '/System',
  '/Library/Developer',
  '/Library/Frameworks',
  '/opt/homebrew',
  '/private/etc',
  '/private/var/db/timezone',
  '/private/var/select',
  '/dev',
];
