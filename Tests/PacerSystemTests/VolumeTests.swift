import PacerSystem
import Testing

struct VolumeTests {
  @Test func aVolumeIsEncryptedOnlyIfEveryDeviceUnderItIs() throws {
    let root = try Files.makeTemporaryFolder()
    defer { #expect(throws: Never.self) { try Files.remove(root) } }
    let files = [
      "proc/self/mountinfo": """
      20 1 8:1 / / rw - ext4 /dev/sda1 rw
      21 20 253:1 / /v/lvm\\040on\\040luks rw shared:1 - ext4 /dev/mapper/vg-data rw
      22 20 253:2 / /v/half rw - ext4 /dev/mapper/vg-half rw
      23 20 0:31 / /v/btrfs rw - btrfs /dev/dm-0 rw
      24 20 0:32 / /v/memory rw - tmpfs tmpfs rw
      """,
      "sys/dev/block/8:1/size": "1",
      "sys/dev/block/253:1/dm/uuid": "LVM-a",
      "sys/dev/block/253:1/slaves/dm-0/dm/uuid": "CRYPT-LUKS2-a",
      "sys/dev/block/253:2/slaves/dm-0/dm/uuid": "CRYPT-LUKS2-a",
      "sys/dev/block/253:2/slaves/sdb/size": "1",
      "sys/class/block/dm-0/dm/uuid": "CRYPT-LUKS2-a",
    ]
    for (path, text) in files {
      try Files.makeFolder(Files.folder(of: "\(root)/\(path)"))
      try Files.write(text.bytes, to: "\(root)/\(path)")
    }
    let folders = ["/v/lvm on luks/pacer", "/v/btrfs", "/v/half", "/v/btrfs2", "/v/memory"]
    let found = try folders.map(Volumes(root: root).encryption)
    #expect(found == [.present, .present, .absent, .absent, .unknown])
  }
}
