import PacerFitness
import PacerSystem

/// Its form and a mail program's one-click POST are the same request. The link never expires and
/// may be forwarded, so the page does not show the address.
enum UnsubscribePage {
  static let endpoints: [Endpoint] = Page.endpoints(
    "/unsubscribe",
    owner: { try $0.preferences.subscription(for: $1).member },
    show: { visit in
      let page: Page = visit.page
      return page.response(
        "unsubscribe_title",
        "<p>\(page.words("unsubscribe"))</p>\(page.form(button: "unsubscribe_button"))")
    },
    submit: { visit in
      try visit.write { try $0.preferences.unsubscribe(visit.token) }
      return visit.page.outcome("unsubscribe_done")
    })
}
