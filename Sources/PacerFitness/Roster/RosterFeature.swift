import PacerEngine
import PacerMembers
import PacerStore
import PacerSystem

extension Feature {
  /// Importing, following, listing and editing members, which reach across several features.
  static let roster: Feature = .init(
    "Roster", settings: [MemberTableSettings.self],
    tables: [
      OwnedTable(
        "pacer_member_table",
        [
          DataLink { "one = 1 AND CAST(last_key AS TEXT) = \($0.id)" }.erased(by: "last_key = NULL")
        ],
        personal: ["last_key"], anonymised: .changed("shape = NULL, last_key = NULL")),
      OwnedTable(
        "pacer_member_rows",
        [
          DataLink { "id = \($0.id)" },
          DataLink { "waits_for = \($0.id)" }.erased(by: "waits_for = NULL"),
        ], secret: ["seen"],
        anonymised: .changed("seen = NULL")),
      OwnedTable("pacer_departures", []),
    ],
    jobs: [
      { app, _ in BuiltInJob(MemberTable.job, .activity { MemberTableSweep(of: app, in: $0) }) }
    ],
    events: [
      EventKind(
        "members.deletions_held", job: MemberTable.job,
        "{missing} of {members} members have no row in {table}, so none was deleted.")
    ],
    hooks: [
      .answering(MemberActionAsked.self) { try $1.memberTable.apply($0) },
      .answering(StrangerNamed.self) { try $1.memberTable.adopt($0.id) },
      .on(MemberUndeleted.self) { try $1.knownRows.forgetDeparture(of: $0.member) },
    ])
}
