"""A confinement as a profile for macOS's `sandbox-exec`.

Of the rules that match, the last one holds. But one for a single operation, such as `file-read-data`, outranks any
for its family, `file-read*`. The fcntl commands 80 and 110 would change a file through a descriptor for reading.
"""

from splashdeck.system.sandbox.confinement import Confinement, real

_BASE = """\
(version 1)
(deny default)
(allow process-exec process-fork)
(allow signal (target same-sandbox))
(allow process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow sysctl-write (sysctl-name "kern.grade_cputype") (sysctl-name "kern.tcsm_enable"))
(deny system-fcntl (fcntl-command 80 110))
(allow user-preference-read)
(allow ipc-posix-sem ipc-posix-shm)
(allow iokit-open (iokit-registry-entry-class "RootDomainUserClient"))
(allow mach-lookup
  (global-name "com.apple.system.opendirectoryd.libinfo")
  (global-name "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.system.notification_center")
  (global-name "com.apple.system.logger")
  (global-name "com.apple.logd")
  (global-name "com.apple.bsd.dirhelper")
  (global-name "com.apple.FSEvents")
  (global-name "com.apple.cfprefsd.daemon")
  (global-name "com.apple.cfprefsd.agent")
  (local-name "com.apple.cfprefsd.agent")
  (global-name "com.apple.PowerManagement.control"))
(allow file-read*)
(allow pseudo-tty)
(allow file-write-data file-ioctl
  (literal "/dev/null") (literal "/dev/zero") (literal "/dev/ptmx") (literal "/dev/dtracehelper") (subpath "/dev/fd"))
(deny file-read-data (regex #"^/dev/ttys[0-9]+"))
(allow file-read-data file-write* file-ioctl
  (require-all (regex #"^/dev/ttys[0-9]+") (extension "com.apple.sandbox.pty")))
(allow file-ioctl (regex #"^/dev/ttys[0-9]+"))
(allow system-socket (socket-domain AF_UNIX))"""
_NETWORK = """\
(allow system-socket)
(allow network-bind network-inbound (local ip "*:*"))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow mach-lookup
  (global-name "com.apple.SecurityServer")
  (global-name "com.apple.trustd.agent")
  (global-name "com.apple.ocspd")
  (global-name "com.apple.networkd")
  (global-name "com.apple.SystemConfiguration.DNSConfiguration")
  (global-name "com.apple.SystemConfiguration.configd"))"""
_LOOPBACK = """\
(allow network-bind network-inbound (local ip "localhost:*"))
(allow network-outbound (remote ip "localhost:*"))"""
_RULES = (
    "(allow file-read* file-write* {0})\n(allow network-bind (local unix-socket {0}))"
    "\n(allow network-outbound (remote unix-socket {0}))",
    "(allow file-read* {0})\n(deny file-write* {0})",
    # The way to something readable may lead through it, so its names can be looked up, though not listed.
    "(deny file-read* file-write* {0})\n(allow file-read-metadata {0})"
    "\n(deny network-outbound (remote unix-socket {0}))",
)


def arguments(confinement: Confinement) -> list[str]:
    """Paths travel as parameters, so none is ever read as part of the profile."""
    kinds = (confinement.writable, (*confinement.readable, *confinement.copied), confinement.hidden)
    ruled = {path: rule for rule, paths in zip(_RULES, kinds, strict=True) for path in real(paths)}
    order = sorted(ruled, key=lambda path: (len(path.parts), path))
    lines = [_BASE, _NETWORK if confinement.network else _LOOPBACK]
    lines += [ruled[path].format(f'(subpath (param "P{number}"))') for number, path in enumerate(order)]
    # Renaming a folder would carry what is guarded in it out from under its rule.
    writable = real(confinement.writable)
    around = {up for path in ruled if path not in writable for up in path.parents}
    pinned = sorted(up for up in around if any(up.is_relative_to(root) for root in writable))
    lines += [f'(deny file-write-unlink (literal (param "P{len(order) + n}")))' for n in range(len(pinned))]
    parameters = [word for number, path in enumerate((*order, *pinned)) for word in ("-D", f"P{number}={path}")]
    return [*parameters, "-p", "\n".join(lines)]
