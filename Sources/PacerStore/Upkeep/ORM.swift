import PacerSystem

/// A tool that migrates the app's tables, known by the table in which it keeps its place.
package struct ORM: Record {
  package let name: String
  /// What it needs in order to share a file with Pacer.
  package let needs: String

  private static let known: [(table: String, orm: ORM)] = [
    (
      "alembic_version",
      ORM(
        name: "Alembic",
        needs: "Autogenerate drops Pacer's tables, unless env.py gives context.configure an "
          + "include_name that passes over pacer_. Have SQLAlchemy begin with BEGIN IMMEDIATE.")
    ),
    (
      "django_migrations",
      ORM(
        name: "Django",
        needs: "Under OPTIONS, set transaction_mode to IMMEDIATE and init_command to "
          + "PRAGMA wal_autocheckpoint=0. Give its test database the SQL of 'pacer schema'.")
    ),
    (
      "_prisma_migrations",
      ORM(
        name: "Prisma",
        needs: "'migrate dev' and 'db push' drop Pacer's tables. Use them on a file of their own, "
          + "and only 'migrate deploy' on this one.")
    ),
    (
      "knex_migrations",
      ORM(
        name: "Knex",
        needs: "Set the busy timeout and PRAGMA wal_autocheckpoint=0 in pool.afterCreate, and "
          + "start each transaction with its write.")
    ),
    (
      "ar_internal_metadata",
      ORM(
        name: "Rails",
        needs: "Add /^pacer_/ to SchemaDumper.ignore_tables, or loading schema.rb drops Pacer's "
          + "tables. Set wal_autocheckpoint: 0 under pragmas in database.yml.")
    ),
  ]

  package static func all(in db: Transaction) throws -> [ORM] {
    let tables: [String] = try TableShape.namesOfTheApps(in: db)
    return known.filter { tables.contains($0.table) }.map(\.orm)
  }
}
