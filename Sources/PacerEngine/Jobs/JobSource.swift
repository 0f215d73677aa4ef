import PacerStore
import PacerSystem

/// A job file as it was found: with its text, or the reason why that cannot be had.
package struct JobSource: Sendable {
  let path: String
  let text: Result<String, Failure>
  /// Whether to read it as if it had no `Schedule=`.
  package var ignoresSchedule: Bool = false

  package static let suffix: String = ".job"

  package init(path: String, text: Result<String, Failure>) {
    self.path = path
    self.text = text
  }

  /// The same wherever the folder is.
  var fingerprint: String {
    let stem: String = Files.stem(of: path, ending: Self.suffix)
    guard case .success(let text) = text else { return "\(stem)\0\0" }
    return "\(stem)\0\(text)\0"
  }

  /// Also of a file saved as `x.job.txt` or `x.JOB`, which was meant for that job.
  func name() throws -> JobName {
    let stem: String = Files.stem(of: path, ending: Self.suffix)
    let isPlain: Bool = stem.allSatisfy {
      $0.isASCII && ($0.isLetter || $0.isNumber || "-_.".contains($0))
    }
    guard isPlain, (1...64).contains(stem.count), !stem.hasPrefix("-") else {
      throw Failure.input(
        "\(path): \(stem.quoted) cannot be a job's name",
        remedy: "Rename the file, using up to 64 letters, digits, '-', '_' and '.'.")
    }
    return JobName(rawValue: stem)
  }
}
