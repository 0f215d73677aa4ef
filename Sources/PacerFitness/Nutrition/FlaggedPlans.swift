import PacerMembers
import PacerStore
import PacerSystem

/// A member whose workout plan, nutrition plan or both need review.
package struct FlaggedPlan: Record {
  package let id: MemberID
  package let name: String?
  /// The workout plan's number, or 0 with no sets for a member who has none.
  package let plan: Int
  let weeklySets: Volume.Table
  package let flagReasons: [FlagReason]
  package let deficitWithheld: DeficitBar?
}

/// The coach's list. It is with the later of the two features, which may call the earlier.
package struct FlaggedPlans: Operations {
  package let scope: Scope

  /// By id.
  package func list(for coach: MemberKey, after id: String?, limit: Int) throws -> [FlaggedPlan] {
    let flagging: [DeficitBar] = DeficitBar.allCases.filter(\.concernsCoach)
    let keys: [MemberKey] = try db.all(
      """
      SELECT m.key FROM pacer_members m
      WHERE m.coach = \(coach) AND m.status = 'active' AND m.id > \(id ?? "")
        AND (\(Plans.isRunningPlanFlagged) OR (
          SELECT deficit_withheld FROM pacer_nutrition_plans n
          WHERE n.member = m.key AND publish_at IS NULL ORDER BY n.id DESC LIMIT 1
        ) IN \(list: flagging.map(\.rawValue)))
      ORDER BY m.id LIMIT \(limit)
      """)
    return try keys.map { key in
      let member: Member = try scope.members.get(key)
      let plan: Plan? = try scope.plans.latest(of: key)
      return FlaggedPlan(
        id: member.id, name: member.name, plan: plan?.number ?? 0,
        weeklySets: try plan.map(scope.plans.weeklySets) ?? Volume(of: [], against: []).muscles,
        flagReasons: plan?.flagReasons ?? [],
        deficitWithheld: try scope.nutrition.flagReason(of: key))
    }
  }
}

extension Scope {
  package var flaggedPlans: FlaggedPlans { FlaggedPlans(scope: self) }
}
