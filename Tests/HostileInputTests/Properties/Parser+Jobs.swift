import PacerSystem
import PacerTime

@testable import PacerEngine

extension Parser {
  static let crontab = Parser(
    "crontab",
    samples: [
      "MAILTO=a@example.com,root\nA = 'x # y'\n# Nightly\n30 2 * * * cd /srv && run 5\\%%in%put\n",
      "CRON_TZ=Asia/Riyadh\n@reboot root serve &\n0/5 * ? * * app echo \"$A\" \\\\\n",
    ], words: ["%", "\\", "=", "'", "\"", "#", " # ", "&", "@daily ", "HOME=", "SHELL=", "\t"]
  ) { text in
    let jobs = try [false, true].flatMap(Crontab(text, path: "a").jobs)
    try jobs.forEach(requireSoundFile)
    guard jobs.contains(where: { $0.obstacle == nil }) else { throw Failure.input("no job") }
  }

  /// The timer and the service are one text, since each ignores the other's keys.
  static let timer = Parser(
    "timer",
    samples: [
      "[Timer]\nOnCalendar=9:00\nOnBootSec=5\n[Service]\nExecStart=-a $B \"${C} d\" %i \\\n e\n",
      "[Timer]\nOnUnitActiveSec=1h\n[Service]\nEnvironment=\"A=b c\"\nExecStart=/x\nNice=3\n",
    ], words: ["%", "%%", "\\", "$", "${", "}", "'", "\"", ";", "\\n", "ExecStart=", "\n#"]
  ) { text in
    let job = try TimerUnit(at: "a@b.timer") { [($0, text)] }.job
    try requireSoundFile(job)
    if let obstacle = job.obstacle { throw Failure.input(obstacle) }
  }

  static let environment = Parser(
    "environment", samples: ["# c\nA=1\nexport B=\"x\\\"\ny\" 'z'\nC = a b \\\n c\n"],
    words: ["=", "'", "\"", "\\", "#", ";", "export ", "$"]
  ) { text in
    let variables = try EnvironmentFile.variables(in: text, path: "a")
    let written = variables.map { "\($0)=\($1.asShellWord)\n" }.joined()
    try require(
      "quoted values read back", EnvironmentFile.variables(in: written, path: "a") == variables)
  }

  static let size = Parser("size", samples: ["512M", "1.5 GiB"], words: ["K", "T", "B", "."]) {
    try requireRoundTrip(ByteSize(parsing: $0))
  }

  /// The first byte says where the stream is cut.
  static let mask = Parser(
    name: "mask", samples: { ["\u{3}a abab hunter22 ababab hunt".bytes] },
    words: ["abab", "ab", "hunter22", "hunt"]
  ) { input in
    guard let size = input.first, size < 64 else { throw Failure.input("no size") }
    func masked(by size: Int) -> [UInt8] {
      var mask = SecretMask(of: [Secret("hunter22"), Secret("abab"), Secret("ababab")])
      let next = pieces(of: input, size: size)
      var shown: [UInt8] = []
      while case let piece = next(), !piece.isEmpty { shown += mask.pass(piece) }
      return shown + mask.pass([])
    }
    let whole = masked(by: input.count)
    try require("cuts do not matter", masked(by: Int(size) + 1) == whole)
    try require("no secret is left", !["hunter22", "abab"].contains { whole.contains($0.bytes) })
  }

  /// Whatever is carried over is a job file with one command, whose notes are only comments.
  private static func requireSoundFile(_ job: ForeignJob) throws {
    guard job.obstacle == nil else { return }
    let entries = try INIFile(text: job.text, path: "a").entries
    try require("it has one command", entries.count { $0.key == "Command" } == 1)
    let known = job.keys.map(\.key) + ["Description", "Command", "Input", "Environment"]
    try require("no text becomes a key", entries.allSatisfy { known.contains($0.key) })
  }
}
