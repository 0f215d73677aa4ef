import PacerFitness
import PacerHTTP
import PacerSystem

/// Only its button consents, since mail scanners open links.
enum GuardianPage {
  static let endpoints: [Endpoint] = Page.endpoints(
    "/guardian", owner: { try $0.guardians.ward(of: $1) },
    show: { visit in
      let page: Page = visit.page
      let form: HTML = page.form(button: "guardian_button")
      return page.response(
        "guardian_title", "<p>\(page.words("guardian"))</p>\(visit.addressLine)\(form)")
    },
    submit: { visit in
      try visit.write { try $0.guardians.consent(with: visit.token) }
      return visit.page.outcome("guardian_done")
    })
}
