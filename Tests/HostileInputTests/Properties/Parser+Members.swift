import PacerDelivery
import PacerSystem

extension Parser {
  static let phone = Parser(
    "phone", samples: ["050 123 4567", "+20 100 123 4567", "966501234567", "٠٥٠١٢٣٤٥٦٧"],
    words: ["+", "00", "966", "(", "'"]
  ) { text in
    try requireRoundTrip(PhoneNumber(parsing: text, in: Country(parsing: "SA")))
  }

  /// Only the cheap ones are checked, since a mutation may ask for seconds of work.
  static let hash = Parser(
    "hash",
    samples: [
      "pbkdf2_sha256$1$salt$" + String(repeating: "a", count: 43) + "=",
      "scrypt$2$salt$8$1$" + String(repeating: "a", count: 86) + "==",
      "bcrypt_sha256$$2b$04$" + String(repeating: "e", count: 53),
    ], words: ["$", "=", "argon2", "pbkdf2_sha1"]
  ) { text in
    let hash = try PasswordHash(parsing: text)
    guard hash.text.contains("$1$") || hash.text.contains("$04$") else { return }
    try require("it can be checked, and is not this", !hash.matches(Secret("a password")))
  }
}
