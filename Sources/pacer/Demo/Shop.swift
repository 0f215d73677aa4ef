import PacerStore
import PacerSystem
import PacerTime

/// The demo's app: a table of its own, which it writes with plain SQL, and a rule file on it.
enum Shop {
  static let files: [String: String] = [
    "abandoned-cart.job": """
    [Job]
    Description=Remind a member of a cart that has sat for two hours
    Table=shop_carts
    Due=updated_at + 2h
    Where=state = 'open'
    Member=user_id
    Message=abandoned-cart

    """,
    "abandoned-cart.message": """
    [en]
    Subject: Still thinking about the {product}?

    Hello {name}, your cart is waiting in the studio's shop.

    """,
  ]

  static let table: SQL = """
    CREATE TABLE shop_carts (
      id INTEGER PRIMARY KEY, user_id TEXT, product TEXT, state TEXT, updated_at TEXT)
    """

  static let scenes: [Story.Scene] = [
    Story.Scene("2027-01-14T10:00Z", "Layla and Emre each put something in a cart in the shop") {
      try $0.saveCart(1, of: "layla", "yoga mat")
      try $0.saveCart(2, of: "emre", "kettlebell")
    },
    Story.Scene("2027-01-14T10:45Z", "Emre pays, and Layla picks a thicker mat") {
      try $0.saveCart(1, of: "layla", "thick yoga mat")
      try $0.saveCart(2, of: "emre", "kettlebell", state: "paid")
    },
    Story.Scene("2027-02-08T08:30Z", "Omar puts a skipping rope in his cart") {
      try $0.saveCart(3, of: "omar", "skipping rope")
    },
  ]
}

extension Stage {
  fileprivate func saveCart(_ id: Int, of member: String, _ product: String, state: String = "open")
    throws
  {
    try runtime.store.write { db in
      let now: String = db.now.description
      try db.run("REPLACE INTO shop_carts VALUES (\(id), \(member), \(product), \(state), \(now))")
    }
  }
}
