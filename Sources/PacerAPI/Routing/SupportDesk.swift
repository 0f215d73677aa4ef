extension Endpoint {
  /// All that the support role may call. It is one list, so that it can be read at a glance and a
  /// new route is closed to the desk until it is added.
  private static let supportDesk: Set<String> = [
    "getStatus", "listTiers", "getTiers", "listAudit",
    // Looking a member up
    "searchMembers", "listMembers", "getMember", "explainMember", "getQuota", "getSubscription",
    // Helping them
    "updateMember", "unassignCoach", "changeSubscription", "unlockMember", "inviteMember",
    "listOverrides", "grantOverride", "revokeOverride", "suspendMember", "unsuspendMember",
    "exportMember", "deleteMember", "findDeletion", "undoDeletion",
    // Messages
    "listMessages", "getMessage", "retryMessage", "resendMessage", "listSuppressions",
    "removeSuppression",
    // What else a member may ask about
    "listRatings", "listSetAside", "listRejected",
  ]

  var isForSupport: Bool { Self.supportDesk.contains(id) }
}
