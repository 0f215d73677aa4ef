import PacerDelivery
import Testing

struct AddressTests {
  @Test func emailAddressesLoseCaseAndOuterSpace() throws {
    let address = try EmailAddress(parsing: " \u{200F}Sara.O'Neil+Gym@Mail.Example.COM\n")
    #expect(address.description == "sara.o'neil+gym@mail.example.com")
  }

  @Test(arguments: [
    "", "sara", "@example.com", "sara@", "sara@example", "a@b@example.com", "a b@example.com",
    "a\r\nbcc@example.com", "a@example.com\r\n.x", "<a@example.com>", "a..b@example.com",
    "a@example.com.", "a@-example.com", "a@example,com", "a\0@example.com",
    "a.b@example", "a@b@c.com", "a@ex_ample.com", "a@example-.com", "a.@example.com",
  ])
  func badEmailAddressesAreRefused(text: String) {
    #expect(complaint { try EmailAddress(parsing: text) }.contains("is not an email address: "))
  }

  @Test(arguments: [
    "+20 100 123 4567", "0020-100-123-4567", "(+20) 100.123.4567", "+20 (0)100 123 4567",
    "+٢٠ ١٠٠ ١٢٣ ٤٥٦٧", "\u{202A}+20\u{A0}1001234567\u{202C}", "'+201001234567",
    "+201001234567", "+2001001234567",
  ])
  func phoneNumbersBecomeE164(text: String) throws {
    #expect(try PhoneNumber(parsing: text).description == "+201001234567")
  }

  @Test(arguments: [
    ("0100 123 4567", "ambiguous"), ("201001234567", "ambiguous"), ("+20 12", "8 to 15 digits"),
    ("+20 100 123 4567 x2", "it holds 'x'"), ("2.01E+11", "it holds 'E'"), (" ", "not a phone"),
  ])
  func badPhoneNumbersAreRefused(text: String, cause: String) {
    #expect(complaint { try PhoneNumber(parsing: text) }.contains(cause))
  }
}
