import Glibc
import PacerSystem

/// A response body in an unnamed temporary file. The handler can write it all and return at once,
/// however slowly the client reads.
package struct Spool: Sendable {
  private let file: Descriptor
  private(set) var size: Int = 0

  package init(in folder: String) throws {
    let path: String = "\(folder)/.pacer-spool.\(Random.bytes(8).hex)"
    file = try Descriptor(path: path, flags: O_RDWR | O_CREAT | O_EXCL, mode: 0o600)
    try Files.remove(path)
  }

  package mutating func append(_ bytes: [UInt8]) throws {
    try file.write(bytes)
    size += bytes.count
  }

  func eachPiece(_ body: ([UInt8]) throws -> Void) throws {
    lseek(file.number, 0, SEEK_SET)
    while case let piece = try file.read(upTo: 65_536), !piece.isEmpty { try body(piece) }
  }
}
