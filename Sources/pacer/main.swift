import CLinux
import Glibc
import PacerSystem

// A closed pipe or a file-size limit becomes an error to report, not a silent death.
signal(SIGPIPE, SIG_IGN)
signal(SIGXFSZ, SIG_IGN)
// The store's group shares Pacer's files, and nobody else may read them.
umask(0o007)
// By default malloc raises these thresholds as it goes, and then keeps large freed buffers in each
// thread's arena. Fixed thresholds make it give that memory back.
mallopt(M_MMAP_THRESHOLD, 256 << 10)
mallopt(M_TRIM_THRESHOLD, 2 << 20)
exit(Program.run(Array(Environment.arguments.dropFirst())).rawValue)
