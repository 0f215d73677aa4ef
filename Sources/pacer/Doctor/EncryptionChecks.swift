import PacerEngine
import PacerStore
import PacerSystem

/// Personal data is stored unencrypted so that the app's SQL can read it, so the volume and the
/// backups need to be encrypted.
struct EncryptionChecks {
  let configuration: Configuration

  func all() -> [Finding] {
    [volume, backupKey].compactMap { check in
      do {
        return try check()
      } catch {
        return Finding("encryption", failing: error)
      }
    }
  }

  private func volume() throws -> Finding? {
    let folder: String = Files.folder(of: Files.resolved(configuration.location.path))
    guard !configuration.isVolumeEncrypted else {
      return .ok("encryption", "the settings say that \(folder) is on an encrypted volume")
    }
    let remedy: String =
      "Put it on LUKS or, if your host encrypts the disk, set EncryptedVolume=yes under [Store]."
    return switch try Volumes().encryption(of: folder) {
    case .present: .ok("encryption", "\(folder) is on an encrypted volume")
    case .absent: .warn("encryption", "the volume of \(folder) is not encrypted", remedy: remedy)
    case .unknown:
      .warn("encryption", "the volume of \(folder) is not seen to be encrypted", remedy: remedy)
    }
  }

  private func backupKey() throws -> Finding? {
    guard let path = configuration.backup.keyPath, try configuration.backup.key() != nil else {
      return nil
    }
    if Files.areSame(path, configuration.keyPath) {
      return .warn(
        "encryption", "backups are encrypted with the store's own key",
        remedy: "Give KeyFile= under [Backup] a file of its own.")
    }
    let clear: Int = try BackupJob(configuration.backup).countClearCopies(
      at: configuration.location)
    guard clear > 0 else { return .ok("encryption", "backups are encrypted with \(path)") }
    return .warn(
      "encryption", "new backups are encrypted, but not \(clear.counting("earlier one"))",
      remedy:
        "Remove the .db files in \(configuration.backup.folder(for: configuration.location)), "
        + "or wait until newer backups replace them.")
  }
}
