import PacerFitness
import PacerSystem

enum VerifyPage {
  static let endpoints: [Endpoint] = Page.endpoints(
    "/verify", "Verify an address",
    owner: { try $0.members.get($0.accounts.verificationToken($1).member) },
    show: { visit in
      let page: Page = visit.page
      return page.response(
        "verify_title",
        "\(visit.addressLine)<p>\(page.words("verify"))</p>\(page.form(button: "verify_button"))")
    },
    submit: { visit in
      try visit.write { try $0.accounts.verify(visit.token) }
      return visit.page.outcome("verify_done")
    })
}
