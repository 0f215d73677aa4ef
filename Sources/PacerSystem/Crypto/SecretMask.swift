/// Takes secrets out of a stream of bytes, wherever its chunks are cut.
package struct SecretMask: Sendable {
  /// Longest first, so that one secret's start is not taken for the whole of another.
  private let secrets: [[UInt8]]
  private let mayStartOne: [Bool]
  /// The end of the stream so far, if a secret starts like that.
  private var held: [UInt8] = []

  /// A shorter secret would blot out ordinary words, and so would a shorter line of a long one.
  private static let shortest: (whole: Int, line: Int) = (4, 24)

  package init(of known: [Secret]) {
    let texts: [[UInt8]] = known.flatMap { secret -> [[UInt8]] in
      let lines: [[UInt8]] = secret.revealed.split(separator: "\n").map(\.trimmed.bytes)
      return [secret.revealed.bytes] + lines.filter { $0.count >= Self.shortest.line }
    }
    secrets = Set(texts).filter { $0.count >= Self.shortest.whole }.sorted { $0.count > $1.count }
    var starts: [Bool] = Array(repeating: false, count: 256)
    for secret in secrets { starts[Int(secret[0])] = true }
    mayStartOne = starts
  }

  /// What can safely be shown of the stream by now. An empty chunk ends it.
  package mutating func pass(_ chunk: [UInt8]) -> [UInt8] {
    guard !secrets.isEmpty else { return chunk }
    let text: [UInt8] = held + chunk
    var (shown, copied, index): ([UInt8], Int, Int) = ([], 0, 0)
    while index < text.count {
      guard mayStartOne[Int(text[index])],
        let secret = secrets.first(where: {
          text[index...].starts(with: $0) || !chunk.isEmpty && $0.starts(with: text[index...])
        })
      else {
        index += 1
        continue
      }
      guard index + secret.count <= text.count else { break }
      shown += text[copied..<index]
      shown += Secret.mark.utf8
      index += secret.count
      copied = index
    }
    held = Array(text[index...])
    return shown + text[copied..<index]
  }
}
