import PacerSystem
import Testing

@Suite struct SettingsTests {
  func load(_ text: String) throws -> Settings {
    Settings(try INIFile(text: text, path: "p.conf").entries)
  }

  @Test func readsUnitSyntax() throws {
    let text = "# note\r\n [Job] ; note\r\n  A = one \\\n; more \\\n   two\nA=x=y\nB=c:\\\\\nC=\n"
    let file = try INIFile(text: text, path: "j")
    #expect(file.entries.map(\.value) == ["one ; more two", "x=y", #"c:\\"#, ""])
    #expect(file.entries.map(\.place) == ["j:3", "j:6", "j:7", "j:8"])
    #expect(file.sections.map(\.line) == [2])
  }

  @Test(arguments: [
    "Port=25", "port = \"25\"", "PORT=25 # usual", "Port='25' # usual", "Port=\nPort=25\nPort=25",
  ])
  func readsValuesAsPeopleTypeThem(line: String) throws {
    let settings = try load("[e-mail]\n" + line)
    #expect(try settings.section("Email").value("Port", default: 1, in: 1...99) == 25)
    try settings.refuseUnread()
  }

  @Test func readsTextAndLists() throws {
    let job = try load("[Job]\nName=Gym #1\nRun=\"a b\"\nN=1, 2 3 # few\nN=4\nTag=a\nTag=b")
      .section("Job")
    #expect(try job.required("Name") == "Gym #1")
    #expect(try job.verbatim("Run") == "\"a b\"")
    #expect(try job.list("N") == [1, 2, 3, 4])
    #expect(try job.all("Tag") == ["a", "b"])
  }

  @Test(arguments: [
    ("Port=1", "p.conf:1: 'Port' comes before any section"),
    ("[Email", "p.conf:1: this is not a section heading"),
    ("[Email]\nPassword: abc=", "p.conf:2: expected Key=value"),
    ("[Email]\nPort=x", "p.conf:2: Port: 'x' is not a whole number"),
    ("[Email]\nPort=100 # high", "p.conf:2: Port: 100 is out of range"),
    ("[Email]\nPort=1\nPort=2", "p.conf:3: Port: a different value is given at p.conf:2"),
    ("[Email]\nProt=1", "p.conf:2: unknown [Email] key 'Prot'. Did you mean 'Port'?"),
    ("[Emial]\nPort=1", "p.conf:2: unknown section 'Emial'. Did you mean 'Email'?"),
    ("[API]\nPort=1", "p.conf:2: 'Port' does not belong in [API]. Move it to [Email]."),
  ])
  func refuses(text: String, message: String) {
    let found = complaint {
      let settings = try load(text)
      _ = settings.section("API")
      _ = try settings.section("Email").value("Port", default: 1, in: 1...99)
      return try settings.refuseUnread()
    }
    #expect(found.hasPrefix(message))
  }

  @Test func theEnvironmentOverridesTheFile() throws {
    let settings = try load("[Email]\nURL=file")
    settings.addEnvironment(
      ["PACER_EMAIL_URL": "env", "PACER_EMAIL_ULR": "x", "HOME": "/"], prefix: "PACER_")
    #expect(try settings.section("Email").required("URL") == "env")
    #expect(settings.section("Email").place(of: "URL") == "PACER_EMAIL_URL")
    #expect(settings.unreadVariables().map(\.name) == ["PACER_EMAIL_ULR"])
    #expect(settings.unreadVariables().map(\.nearest) == ["PACER_EMAIL_URL"])
    try settings.refuseUnread()
  }

  @Test func listsNamedSections() throws {
    let settings = try load("[Subscriber billing]\nN=1\n[subscriber  crm]\nN=2")
    let found = settings.sections(prefixed: "Subscriber")
    #expect(found.map(\.name) == ["billing", "crm"])
    #expect(try found.map { try $0.section.required("N") } == [1, 2])
    try settings.refuseUnread()
  }

  @Test func findsSecretsInThreePlaces() throws {
    let folder = try ScratchFolder()
    let path = try folder.file("stored\n".bytes, named: "sms-key")
    let settings = try load("[A]\nKey=in #line\n[B]\nKeyFile=\(path)\n[C]\nKey=x\nKeyFile=\(path)")
    settings.addEnvironment(["CREDENTIALS_DIRECTORY": folder.path], prefix: "PACER_")
    let found = try ["A", "B", "SMS", "D"].map { try settings.section($0).secret("Key")?.revealed }
    #expect(found == ["in #line", "stored", "stored", nil])
    #expect(complaint { try settings.section("C").secret("Key") }.contains("also set, at p.conf:6"))
    withExtendedLifetime(folder) {}
  }
}
