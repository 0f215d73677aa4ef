import PacerSystem
import Testing

struct PropertyTests {
  private static let rounds: Int = 600
  private static let inputs: String = Files.folder(of: Files.folder(of: #filePath)) + "/Inputs"

  @Test(arguments: Parser.all) func mutatedInput(of parser: Parser) throws {
    let samples: [[UInt8]] = try parser.samples()
    for sample in samples { try parser.check(sample) }
    var mutator = Mutator(fragments: parser.fragments)
    let accepted: Int = (0..<Self.rounds).count {
      accepts(mutator.mutate(samples[$0 % samples.count]), parser)
    }
    // Otherwise the properties, or the refusals, went untried.
    #expect((5..<Self.rounds).contains(accepted))
  }

  @Test func everyCutZoneFileIsRefused() throws {
    for file in try Parser.tzif.samples() {
      #expect(!file.indices.contains { accepts(Array(file[..<$0]), .tzif) })
    }
  }

  /// Edge cases, and whatever the fuzzer finds. Each file is named `PARSER-what-it-is`.
  @Test func keptInputs() throws {
    for name in try Files.names(in: Self.inputs) {
      let parser: Parser = try #require(Parser.all.first { name.hasPrefix($0.name + "-") })
      _ = accepts(try Files.read("\(Self.inputs)/\(name)", limit: 1 << 20), parser)
    }
  }

  private func accepts(_ input: [UInt8], _ parser: Parser) -> Bool {
    do { return try parser.accepts(input) } catch {
      Issue.record("\(parser): \(error), given \(String(utf8: input).printable) (\(input.hex))")
      return false
    }
  }
}
