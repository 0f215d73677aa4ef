// With FUZZ_PARSER set, this is libFuzzer for that parser. Without, it writes each parser's
// samples and dictionary to the folder given.
import Glibc
import PacerSystem

typealias Target = @convention(c) (UnsafePointer<UInt8>?, Int) -> Int32
typealias Arguments = UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>

/// SwiftPM gives every executable a `main` of its own, which takes the place of libFuzzer's.
@_silgen_name("LLVMFuzzerRunDriver")
func runDriver(_: UnsafeMutablePointer<Int32>, _: UnsafeMutablePointer<Arguments>, _: Target)
  -> Int32

enum Chosen {
  static let parser: Parser? = Parser.all.first { $0.name == Environment["FUZZ_PARSER"] }
}

@_cdecl("LLVMFuzzerTestOneInput")
public func testOneInput(_ start: UnsafePointer<UInt8>?, _ count: Int) -> Int32 {
  do {
    _ = try Chosen.parser?.accepts(Array(UnsafeBufferPointer(start: start, count: count)))
    return 0
  } catch {
    _ = writeAll("broken property: \(error)\n".bytes, to: STDERR_FILENO)
    abort()
  }
}

func writeSamples(to folder: String) throws {
  for parser in Parser.all {
    try Files.makeFolder("\(folder)/\(parser)")
    for (index, sample) in try parser.samples().enumerated() {
      try Files.write(sample, to: "\(folder)/\(parser)/sample-\(index)")
    }
    let words: [String] = parser.fragments.map { "\"\($0.map { "\\x" + [$0].hex }.joined())\"\n" }
    try Files.write(words.joined().bytes, to: "\(folder)/\(parser).dict")
    print(parser)
  }
}

if Chosen.parser == nil {
  try CommandLine.arguments.dropFirst().forEach(writeSamples)
} else {
  var count: Int32 = CommandLine.argc
  var arguments: Arguments = CommandLine.unsafeArgv
  exit(runDriver(&count, &arguments) { testOneInput($0, $1) })
}
