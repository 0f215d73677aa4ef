import PacerSystem

// The answers that say only that something was done.

struct Accepted: Record {
  var accepted: Bool = true
}

struct Changed: Record {
  var changed: Bool = true
}

struct Verified: Record {
  var verified: Bool = true
}

struct Resent: Record {
  let sent: Bool
}

struct Invited: Record {
  let invited: Int
}

struct Revoked: Record {
  let revoked: Int
}

struct Unlocked: Record {
  let wasLocked: Bool
}

struct Noted: Record {}
