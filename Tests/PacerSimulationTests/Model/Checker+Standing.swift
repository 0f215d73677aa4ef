import PacerMembers
import PacerStore
import PacerSystem
import PacerTime

extension Checker {
  /// A member's counts and deadlines, as the store has them.
  struct Standing {
    var counts: [String: Int] = [:]
    var due: [Person.Deadline: Instant] = [:]
    var purgeAt: Instant?

    func require(_ person: Person) throws {
      let slots: Set<Range<Instant>> = person.diary?.offered ?? []
      let wanted: KeyValuePairs<String, Int> = [
        "tier": person.tier, "messages": person.quota.messages, "calls": person.quota.calls,
        "plans": person.plan?.number ?? 0, "devices": person.contact.devices.count,
        "slots": slots.count, "photos": person.photoDays.reduce(0) { $0 + $1.used },
        "slot times": slots.reduce(0) { $0 + Int($1.lowerBound.milliseconds) },
      ]
      for (name, count) in wanted where counts[name] != count {
        throw Violation(
          counts[name] ?? 0 < count ? .lost : .twice,
          "\(person.name) has \(name) \(counts[name] ?? 0), and in the model \(count)")
      }
      if purgeAt != person.purgeAt { throw fault(of: person, "purge", purgeAt, person.purgeAt) }
      let all: [Person.Deadline] = Array(due.keys) + person.due.keys
      if let wrong = all.filter({ due[$0] != person.due[$0] }).min() {
        throw fault(of: person, "\(wrong)", due[wrong], person.due[wrong])
      }
    }

    private func fault(of person: Person, _ name: String, _ set: Instant?, _ wanted: Instant?)
      -> Violation
    {
      Violation(
        set ?? .latest < wanted ?? .latest ? .early : .lost,
        "\(person.name)'s \(name) is set for \(set?.description ?? "never"), and in the model for "
          + (wanted?.description ?? "never"))
    }
  }

  func compare(_ key: Int64, in db: Transaction) throws {
    guard let person = people[key] else { return }
    guard let stored = try standing(of: key, in: db) else {
      throw Violation(.lost, "\(person.name) is not in the store")
    }
    try stored.require(person)
  }

  func standing(of key: Int64, in db: Transaction) throws -> Standing? {
    var standing = Standing()
    let rows: [(String, Int, Int64)] = try db.all(Self.facts.binding(key.sqlValue)) {
      try ($0[0], $0[1], $0[2])
    }
    for (name, id, value) in rows {
      if let deadline = deadline(named: name, id: id, of: key) {
        standing.due[deadline] = Instant(milliseconds: value)
      } else if name == "purge" {
        standing.purgeAt = Instant(milliseconds: value)
      } else {
        standing.counts[name] = Int(value)
      }
    }
    return standing.counts["tier"] == nil ? nil : standing
  }

  private func deadline(named name: String, id: Int, of member: Int64) -> Person.Deadline? {
    switch name {
    case "lapse": .lapse
    case "renewal": .renewal
    case "lapse warning": .lapseWarning
    case "photo reset": .photoReset(Instant(milliseconds: Int64(id)))
    case "grant": .grant(id)
    case "booking expiry": .bookingExpiry(id)
    case "booking reminder": .bookingReminder(id)
    case "call end": .callEnd(id)
    case "call completion": .callCompletion(id)
    case "reset": .reset
    case "nutrition warning": .nutritionWarning
    case "nutrition lock": .nutritionLock
    case "refresh": .refresh
    case "first plan": .firstPlan
    case "midnight": .slots
    case "unlock": .unlock
    case "silence": .silence(coach: Int64(id))
    case "prompt": .prompt(promptKeys[member]?.firstIndex(of: id) ?? -1)
    case "reminder": .reminder(id == 1 ? .meal : .workout)
    case "streak": .streak(id == 1 ? .meal : .workout)
    case "summary": .summary
    case "session end": .sessionEnd(id)
    case "session forgotten": .sessionForgotten(id)
    default: nil
    }
  }

  /// The name of each, what tells it from others of that name, its value, and its table.
  private static let sources: [(String, String, String, String)] = [
    ("messages", "0", "messages", "quotas"),
    ("calls", "0", "calls", "quotas"),
    ("plans", "0", "count(*)", "plans"),
    ("devices", "0", "count(*)", "push_tokens"),
    ("slots", "0", "count(*) FILTER (WHERE is_open)", "slots"),
    ("slot times", "0", "coalesce(sum(starts_at * is_open), 0)", "slots"),
    ("purge", "0", "purge_at", "deletions"),
    ("lapse", "0", "lapses_at", "subscriptions"),
    ("renewal", "0", "renews_at", "subscriptions"),
    ("lapse warning", "0", "lapse_warns_at", "subscriptions"),
    ("photos", "0", "coalesce(sum(used), 0)", "meter_periods"),
    ("photo reset", "ends_at", "resets_at", "meter_periods"),
    ("grant", "key", "expires_at", "overrides"),
    ("booking expiry", "key", "expires_at", "bookings"),
    ("booking reminder", "key", "reminds_at", "bookings"),
    ("call end", "key", "asks_at", "bookings"),
    ("call completion", "key", "completes_at", "bookings"),
    ("reset", "0", "ends_at", "quotas"),
    ("nutrition warning", "0", "warns_at", "nutrition"),
    ("nutrition lock", "0", "locks_at", "nutrition"),
    ("refresh", "0", "refresh_at", "plan_rhythms"),
    ("midnight", "0", "extends_at", "availability"),
    ("unlock", "0", "locked_until", "lockouts"),
    ("silence", "coach", "silent_at", "chats"),
    ("prompt", "key", "lapses_at", "rating_prompts"),
    ("reminder", "kind = 'meal'", "due_at", "reminders"),
    ("streak", "kind = 'meal'", "check_at", "streaks"),
    ("summary", "0", "due_at", "summaries"),
    ("session end", "key", "expires_at", "sessions"),
    ("session forgotten", "key", "forget_at", "sessions"),
  ]

  /// Later requests for a plan change nothing here, where everyone keeps the starter template.
  private static let facts = SQL(
    trusted: """
      SELECT * FROM (
        SELECT 'tier', 0, t.key AS value
        FROM pacer_members m, json_each('\(Person.tiers.json.text)') t
        WHERE m.key = ?1 AND t.value = m.tier
        UNION ALL SELECT 'first plan', 0, due_at FROM pacer_plan_requests WHERE member = ?1
          AND NOT EXISTS (SELECT 1 FROM pacer_plans WHERE member = ?1)
          AND NOT EXISTS (SELECT 1 FROM pacer_deletions WHERE member = ?1)
        \(sources.map {
          "UNION ALL SELECT '\($0)', \($1), \($2) FROM pacer_\($3) WHERE member = ?1"
        }.joined(separator: " "))
      ) WHERE value IS NOT NULL
      """)
}
