import PacerSystem

/// The compiled-in files and an admin's own, read and checked together.
struct PlanCollection: Sendable {
  let catalogue: Catalogue
  /// In order of preference: the narrowest audience, then an admin's own, then by name.
  let templates: [PlanTemplate]

  init(files: [(path: String, text: String)]) throws {
    let own: [Source] = try files.map(Source.init).sorted { $0.name < $1.name }
    let standard: [Source] = try PlanLibrary.embeddedFiles.map(Source.init).sorted {
      $0.name < $1.name
    }
    .filter { source in !own.contains { $0.name == source.name } }
    if let (first, second) = zip(own, own.dropFirst()).first(where: { $0.name == $1.name }) {
      throw Failure.input(
        "\(first.file.path) and \(second.file.path) have the same name", remedy: "Rename one."
      ).blaming(first.file.path)
    }
    let catalogue = try Catalogue((standard + own).filter { !$0.isTemplate }.map(\.file))
    let ownTemplates: [PlanTemplate] = try own.compactMap { try $0.template(from: catalogue) }
    self.catalogue = catalogue
    templates = try (ownTemplates + standard.compactMap { try $0.template(from: catalogue) })
      .sorted { $0.audience.narrowness > $1.audience.narrowness }
    try Self.refuseRivals(among: ownTemplates)
    try refuseGaps(blaming: ownTemplates)
  }

  /// Nil until gender, goal and location are answered.
  func starter(for intake: Intake) -> PlanTemplate? {
    guard intake.missingForStarterPlan.isEmpty else { return nil }
    return templates.first { $0.audience.kind == .starter && $0.audience.includes(intake) }
  }

  /// Nil until experience and days are answered too.
  func customised(for intake: Intake) -> PlanTemplate? {
    guard intake.missingForCustomisedPlan.isEmpty else { return nil }
    return templates.first {
      $0.audience.kind == .customised && $0.workouts.count == intake.days
        && $0.audience.includes(intake)
    }
  }

  /// Customised templates for one audience may differ in their number of days.
  private static func refuseRivals(among templates: [PlanTemplate]) throws {
    for (index, template) in templates.enumerated() {
      let rival: PlanTemplate? = templates[..<index].first {
        $0.audience == template.audience
          && ($0.audience.kind == .starter || $0.workouts.count == template.workouts.count)
      }
      guard let rival else { continue }
      throw Failure.input(
        "it is for the same members as \(rival.path)",
        remedy: "Remove one, or change its Goal, Location, Gender or Experience."
      ).at("\(template.path):1")
    }
  }

  /// Every intake must lead to a plan.
  private func refuseGaps(blaming own: [PlanTemplate]) throws {
    var intake = Intake()
    func gap(in kind: Plan.Kind, for members: String, usually name: String) -> Failure {
      let gap: Failure = .input(
        "no \(kind.rawValue) template is left for \(members)",
        remedy: "Add one, or rename the file that replaces the built-in one.")
      return own.first { $0.name.folded == name.folded }.map { gap.at("\($0.path):1") } ?? gap
    }
    for goal in Goal.allCases {
      for location in Location.allCases {
        for gender in Gender.allCases {
          (intake.goal, intake.location, intake.gender) = (goal, location, gender)
          let members: String =
            "Goal=\(goal.rawValue), Location=\(location.rawValue) and Gender=\(gender.rawValue)"
          if starter(for: intake) == nil {
            throw gap(
              in: .starter, for: members, usually: "starter \(goal.rawValue) \(location.rawValue)")
          }
          for days in Intake.dayCounts {
            for experience in Experience.allCases {
              (intake.days, intake.experience) = (days, experience)
              guard customised(for: intake) == nil else { continue }
              throw gap(
                in: .customised, for: "\(days) days, Experience=\(experience.rawValue), \(members)",
                usually: "customised \(days) days \(location.rawValue)")
            }
          }
        }
      }
    }
  }
}

private struct Source {
  /// The last part of the path, in lower case.
  let name: String
  let file: PlanFile

  init(_ source: (path: String, text: String)) throws {
    name = source.path.split(separator: "/").last?.lowercased() ?? ""
    file = try PlanFile(path: source.path, text: source.text)
  }

  var isTemplate: Bool { name.hasSuffix(PlanLibrary.templateSuffix) }

  func template(from catalogue: Catalogue) throws -> PlanTemplate? {
    guard isTemplate else { return nil }
    let stem = String(name.dropLast(PlanLibrary.templateSuffix.count))
    return try PlanTemplate(named: stem, file: file, catalogue: catalogue)
  }
}
