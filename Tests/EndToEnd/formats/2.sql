BEGIN TRANSACTION;
CREATE TABLE carts (id INTEGER PRIMARY KEY, note TEXT);
INSERT INTO "carts" VALUES(1,'the app''s own');
CREATE TABLE pacer_accounts (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  password_hash TEXT,
  temporary_until INTEGER,
  imported_digest BLOB,
  first_sign_in_at INTEGER,
  last_sign_in_at INTEGER,
  is_unverified INTEGER NOT NULL DEFAULT 0
, generation INTEGER NOT NULL DEFAULT 0, is_admitted INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO "pacer_accounts" VALUES(6,'$hmac-sha256$2b$04$XlUnaH4VDqiMH8qQ9CNEm.8XNROSXrgD07qbDuOnmrdNhljh5.8.C',NULL,X'22D4896795B30A6381BBAA9E4C27DBF21468D807F854F1ED534C96632F2D5CE0',1802077200000,1802077200000,0,0,0);
CREATE TABLE pacer_activity_log (
  member INTEGER NOT NULL REFERENCES pacer_members,
  kind TEXT NOT NULL,
  id ANY NOT NULL,
  at INTEGER NOT NULL,
  data ANY,
  UNIQUE (member, kind, id)
) STRICT;
INSERT INTO "pacer_activity_log" VALUES(4,'workout','2027-01-04T17:00:00Z',1799082000000,NULL);
INSERT INTO "pacer_activity_log" VALUES(4,'workout','2027-01-06T17:00:00Z',1799254800000,NULL);
INSERT INTO "pacer_activity_log" VALUES(4,'workout','2027-01-08T17:00:00Z',1799427600000,NULL);
INSERT INTO "pacer_activity_log" VALUES(4,'workout','2027-01-11T17:00:00Z',1799686800000,NULL);
INSERT INTO "pacer_activity_log" VALUES(4,'workout','2027-01-13T17:00:00Z',1799859600000,NULL);
INSERT INTO "pacer_activity_log" VALUES(4,'workout','2027-01-15T17:00:00Z',1800032400000,NULL);
INSERT INTO "pacer_activity_log" VALUES(4,'workout','2027-01-18T17:00:00Z',1800291600000,NULL);
INSERT INTO "pacer_activity_log" VALUES(4,'workout','2027-01-20T17:00:00Z',1800464400000,NULL);
INSERT INTO "pacer_activity_log" VALUES(4,'workout','2027-01-22T17:00:00Z',1800637200000,NULL);
INSERT INTO "pacer_activity_log" VALUES(4,'workout','2027-01-25T17:00:00Z',1800896400000,NULL);
INSERT INTO "pacer_activity_log" VALUES(4,'workout','2027-01-27T17:00:00Z',1801069200000,NULL);
INSERT INTO "pacer_activity_log" VALUES(4,'workout','2027-01-29T17:00:00Z',1801242000000,NULL);
CREATE TABLE pacer_ages (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  birth_date TEXT NOT NULL,
  region TEXT,
  guardian_email TEXT,
  of_age_at INTEGER
) STRICT;
CREATE TABLE pacer_arrivals (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  inbox TEXT NOT NULL,
  entry INTEGER NOT NULL,
  rejected_at INTEGER,
  reason TEXT,
  UNIQUE (inbox, entry)
) STRICT;
CREATE TABLE pacer_attempts (
  subject TEXT NOT NULL,
  kind TEXT NOT NULL,
  member INTEGER REFERENCES pacer_members,
  client TEXT,
  at INTEGER NOT NULL,
  counts_until INTEGER NOT NULL,
  forget_at INTEGER NOT NULL
) STRICT;
INSERT INTO "pacer_attempts" VALUES('2','reset_request',2,'127.0.0.1',1802077200000,1802080800000,1802163600000);
INSERT INTO "pacer_attempts" VALUES('3','wrong_password',3,'127.0.0.1',1802077200000,0,1802163600000);
INSERT INTO "pacer_attempts" VALUES('3','wrong_password',3,'127.0.0.1',1802077200000,0,1802163600000);
INSERT INTO "pacer_attempts" VALUES('3','wrong_password',3,'127.0.0.1',1802077200000,0,1802163600000);
INSERT INTO "pacer_attempts" VALUES('3','wrong_password',3,'127.0.0.1',1802077200000,0,1802163600000);
INSERT INTO "pacer_attempts" VALUES('3','wrong_password',3,'127.0.0.1',1802077200000,0,1802163600000);
CREATE TABLE pacer_audit (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  at INTEGER NOT NULL,
  actor TEXT NOT NULL,
  action TEXT NOT NULL,
  subject TEXT NOT NULL,
  member INTEGER REFERENCES pacer_members,
  before TEXT,
  after TEXT
, about INTEGER REFERENCES pacer_members) STRICT;
INSERT INTO "pacer_audit" VALUES(2,1801555200000,'demo','availability.edit','availability',1,'{"hours":"off","slot_minutes":30,"capacity":1,"single_slots":[],"time_off":[]}','{"hours":"thu 18:00-19:00","slot_minutes":30,"capacity":1,"single_slots":[],"time_off":[]}',NULL);
INSERT INTO "pacer_audit" VALUES(3,1802077200000,'user:root','key.create','service',NULL,NULL,'{"role":"service"}',NULL);
INSERT INTO "pacer_audit" VALUES(4,1802077200000,'user:root','key.create','admin',NULL,NULL,'{"role":"admin"}',NULL);
INSERT INTO "pacer_audit" VALUES(5,1802077200000,'user:root','preferences.edit','preferences',6,'{"quiet_hours":"22:00-08:00","all":"auto"}','{"quiet_hours":"23:00-07:00","all":"auto","plan-refreshed":"off"}',NULL);
INSERT INTO "pacer_audit" VALUES(6,1802077200000,'user:root','override.grant','messages',6,NULL,'{"id":1,"kind":"messages","amount":5,"granted_at":"2027-02-08T09:00:00Z","expires_at":"2027-02-17T09:00:00Z","reason":null}',NULL);
INSERT INTO "pacer_audit" VALUES(7,1802077200000,'user:root','task.add','kpi-report 87',NULL,NULL,NULL,NULL);
CREATE TABLE pacer_availability (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  hours TEXT NOT NULL,
  slot_minutes INTEGER NOT NULL,
  capacity INTEGER NOT NULL,
  extends_at INTEGER NOT NULL
, single_slots TEXT NOT NULL DEFAULT '[]', time_off TEXT NOT NULL DEFAULT '[]', link TEXT) STRICT;
INSERT INTO "pacer_availability" VALUES(1,'thu 18:00-19:00',30,1,1802120400000,'[]','[]',NULL);
CREATE TABLE pacer_backfill_faults (
  backfill TEXT NOT NULL,
  item INTEGER NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (item, backfill)
) STRICT, WITHOUT ROWID;
CREATE TABLE pacer_badges (
  member INTEGER NOT NULL REFERENCES pacer_members,
  badge TEXT NOT NULL,
  awarded_at INTEGER NOT NULL,
  PRIMARY KEY (member, badge)
) STRICT, WITHOUT ROWID;
INSERT INTO "pacer_badges" VALUES(4,'7_day_streak',1800291600000);
INSERT INTO "pacer_badges" VALUES(4,'first_workout',1799082000000);
CREATE TABLE pacer_billing_reports (
  member INTEGER NOT NULL REFERENCES pacer_members,
  term TEXT NOT NULL,
  reported_at INTEGER NOT NULL,
  value ANY,
  PRIMARY KEY (member, term)
) STRICT, WITHOUT ROWID;
INSERT INTO "pacer_billing_reports" VALUES(2,'outright',1800871200000,NULL);
INSERT INTO "pacer_billing_reports" VALUES(2,'tier',1800871200000,'premium');
INSERT INTO "pacer_billing_reports" VALUES(2,'tier premium',1800871200000,'premium');
CREATE TABLE pacer_bookings (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  member INTEGER NOT NULL REFERENCES pacer_members,
  coach INTEGER REFERENCES pacer_members,
  slot INTEGER NOT NULL,
  state TEXT NOT NULL,
  requested_at INTEGER NOT NULL,
  starts_at INTEGER NOT NULL,
  ends_at INTEGER NOT NULL,
  is_ahead INTEGER NOT NULL,
  expires_at INTEGER,
  reminds_at INTEGER
, asks_at INTEGER, completes_at INTEGER, is_assumed INTEGER NOT NULL DEFAULT 0, link TEXT) STRICT;
INSERT INTO "pacer_bookings" VALUES(1,3,1,1,'expired',1801555200000,1801753200000,1801754100000,0,NULL,NULL,NULL,NULL,0,NULL);
CREATE TABLE pacer_chats (
  member INTEGER NOT NULL REFERENCES pacer_members,
  coach INTEGER NOT NULL REFERENCES pacer_members,
  last_message_at INTEGER NOT NULL,
  silent_at INTEGER,
  UNIQUE (member, coach)
) STRICT;
INSERT INTO "pacer_chats" VALUES(3,1,1799769600000,NULL);
CREATE TABLE pacer_coach_plans (
  key INTEGER PRIMARY KEY,
  member INTEGER NOT NULL REFERENCES pacer_members,
  plan TEXT NOT NULL,
  publish_at INTEGER
) STRICT;
CREATE TABLE pacer_consents (
  member INTEGER NOT NULL REFERENCES pacer_members,
  document TEXT NOT NULL,
  version TEXT NOT NULL,
  given_by TEXT NOT NULL,
  at INTEGER NOT NULL,
  UNIQUE (member, document, version, given_by)
) STRICT;
CREATE TABLE pacer_deletions (
  member INTEGER PRIMARY KEY,
  requested_at INTEGER NOT NULL,
  purge_at INTEGER,
  purged_at INTEGER,
  reference TEXT,
  id_digest BLOB,
  leftovers TEXT
, undone_at INTEGER) STRICT;
INSERT INTO "pacer_deletions" VALUES(5,1800954000000,NULL,1801558800000,'802094dcd319990853d0afa2024fcf6c',X'E255FD45BD2958DEF14059EBD4EC3217E3F61E50CC2F8378B9EF8AC622DDDEE5',NULL,NULL);
CREATE TABLE pacer_departures (
  member INTEGER PRIMARY KEY,
  was_cause INTEGER NOT NULL
) STRICT;
CREATE TABLE pacer_events (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  type TEXT NOT NULL,
  member INTEGER REFERENCES pacer_members,
  due_at INTEGER NOT NULL,
  at INTEGER NOT NULL,
  data TEXT NOT NULL
) STRICT;
INSERT INTO "pacer_events" VALUES(1,'intake.completed',2,1799053200000,1799053200000,'{"intake":"first"}');
INSERT INTO "pacer_events" VALUES(2,'intake.completed',4,1799053200000,1799053200000,'{"intake":"first"}');
INSERT INTO "pacer_events" VALUES(3,'plan.created',2,1799053200000,1799053200000,'{"plan":1,"level":0,"kind":"starter"}');
INSERT INTO "pacer_events" VALUES(4,'plan.created',4,1799053200000,1799053200000,'{"plan":1,"level":0,"kind":"starter"}');
INSERT INTO "pacer_events" VALUES(5,'nutrition.generated',2,1799055000000,1799055000000,'{"expires_at":"2027-01-11T09:30:00Z"}');
INSERT INTO "pacer_events" VALUES(6,'badge.awarded',4,1799082000000,1799082000000,'{"badge":"first_workout"}');
INSERT INTO "pacer_events" VALUES(7,'message.sent',4,1799082000000,1799082000000,'{"message":1,"kind":"badge-awarded","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(8,'account.locked',3,1799259600000,1799259600000,'{"method":"password","failures":5,"locked_until":"2027-01-06T18:35:00Z"}');
INSERT INTO "pacer_events" VALUES(9,'message.sent',3,1799259612112,1799259612112,'{"message":2,"kind":"account-locked","channel":"email","attempts":2}');
INSERT INTO "pacer_events" VALUES(10,'account.unlocked',3,1799260500000,1799260500000,'{"method":"password","reason":"expired"}');
INSERT INTO "pacer_events" VALUES(11,'password.reset_requested',3,1799260800000,1799260800000,'{}');
INSERT INTO "pacer_events" VALUES(12,'message.sent',3,1799260800000,1799260800000,'{"message":3,"kind":"password-reset","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(13,'token.expired',3,1799264400000,1799264400000,'{"purpose":"reset","reason":"expired"}');
INSERT INTO "pacer_events" VALUES(14,'nutrition.expiring',2,1799573400000,1799573400000,'{"expires_at":"2027-01-11T09:30:00Z"}');
INSERT INTO "pacer_events" VALUES(15,'message.sent',2,1799573400000,1799573400000,'{"message":4,"kind":"nutrition-expiring","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(16,'summary.created',4,1799647200000,1799647200000,'{"from":"2027-01-04","to":"2027-01-10","workouts":3,"workouts_planned":3,"adherence_percent":100,"meals":0,"meal_days":0,"calories":0,"protein_g":0,"carbs_g":0,"fat_g":0}');
INSERT INTO "pacer_events" VALUES(17,'message.sent',4,1799647200000,1799647200000,'{"message":5,"kind":"weekly-summary","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(18,'nutrition.expired',2,1799659800000,1799659800000,'{"generated_at":"2027-01-04T09:30:00Z"}');
INSERT INTO "pacer_events" VALUES(19,'quota.warning',3,1799769600000,1799769600000,'{"kind":"message","used":16,"limit":20,"resets_at":"2027-01-30T22:00:00Z"}');
INSERT INTO "pacer_events" VALUES(20,'message.sent',3,1799769600000,1799769600000,'{"message":6,"kind":"message-quota-warning","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(21,'rating.prompted',3,1799771400000,1799771400000,'{"prompt":1,"source":"chat","coach":"selin","lapses_at":"2027-01-19T16:30:00Z"}');
INSERT INTO "pacer_events" VALUES(22,'message.sent',3,1799771400000,1799771400000,'{"message":7,"kind":"rating-prompt","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(23,'abandoned-cart.due',2,1799930700000,1799930700000,'{"job":"abandoned-cart","table":"shop_carts","key":1}');
INSERT INTO "pacer_events" VALUES(24,'message.sent',2,1799930700000,1799930700000,'{"message":8,"kind":"abandoned-cart","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(25,'quota.reset',4,1799960400000,1799960400000,'{"messages":0,"calls":0}');
INSERT INTO "pacer_events" VALUES(26,'plan.refreshed',2,1800219600000,1800219600000,'{"plan":2,"level":0,"logged":0,"planned":6,"carried_on":false}');
INSERT INTO "pacer_events" VALUES(27,'plan.refreshed',4,1800219600000,1800219600000,'{"plan":2,"level":1,"logged":6,"planned":6,"carried_on":false}');
INSERT INTO "pacer_events" VALUES(28,'message.sent',2,1800248400000,1800248400000,'{"message":9,"kind":"plan-refreshed","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(29,'message.sent',4,1800248400000,1800248400000,'{"message":10,"kind":"plan-refreshed","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(30,'summary.created',4,1800252000000,1800252000000,'{"from":"2027-01-11","to":"2027-01-17","workouts":3,"workouts_planned":3,"adherence_percent":100,"meals":0,"meal_days":0,"calories":0,"protein_g":0,"carbs_g":0,"fat_g":0}');
INSERT INTO "pacer_events" VALUES(31,'message.sent',4,1800252000000,1800252000000,'{"message":11,"kind":"weekly-summary","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(32,'badge.awarded',4,1800291600000,1800291600000,'{"badge":"7_day_streak"}');
INSERT INTO "pacer_events" VALUES(33,'message.sent',4,1800291600000,1800291600000,'{"message":12,"kind":"badge-awarded","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(34,'rating.lapsed',3,1800376200000,1800376200000,'{"prompt":1}');
INSERT INTO "pacer_events" VALUES(35,'rating.prompted',4,1800545100000,1800545100000,'{"prompt":2,"source":"call","coach":"selin","lapses_at":"2027-01-28T15:25:00Z"}');
INSERT INTO "pacer_events" VALUES(36,'message.sent',4,1800545100000,1800545100000,'{"message":13,"kind":"rating-prompt","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(37,'summary.created',4,1800856800000,1800856800000,'{"from":"2027-01-18","to":"2027-01-24","workouts":3,"workouts_planned":3,"adherence_percent":100,"meals":0,"meal_days":0,"calories":0,"protein_g":0,"carbs_g":0,"fat_g":0}');
INSERT INTO "pacer_events" VALUES(38,'message.sent',4,1800856800000,1800856800000,'{"message":14,"kind":"weekly-summary","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(39,'subscription.upgraded',2,1800871200000,1800871200000,'{"from":"freemium","to":"premium"}');
INSERT INTO "pacer_events" VALUES(40,'nutrition.unlocked',2,1800871200000,1800871200000,'{"tier":"premium"}');
INSERT INTO "pacer_events" VALUES(42,'rating.lapsed',4,1801149900000,1801149900000,'{"prompt":2}');
INSERT INTO "pacer_events" VALUES(43,'quota.reset',3,1801346400000,1801346400000,'{"messages":16,"calls":0}');
INSERT INTO "pacer_events" VALUES(44,'plan.refreshed',2,1801429200000,1801429200000,'{"plan":3,"level":0,"logged":0,"planned":6,"carried_on":false}');
INSERT INTO "pacer_events" VALUES(45,'plan.refreshed',4,1801429200000,1801429200000,'{"plan":3,"level":2,"logged":6,"planned":6,"carried_on":false}');
INSERT INTO "pacer_events" VALUES(46,'quota.reset',1,1801440000000,1801440000000,'{"messages":0,"calls":0}');
INSERT INTO "pacer_events" VALUES(47,'quota.reset',2,1801440000000,1801440000000,'{"messages":0,"calls":0}');
INSERT INTO "pacer_events" VALUES(49,'message.sent',2,1801458000000,1801458000000,'{"message":15,"kind":"plan-refreshed","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(50,'message.sent',4,1801458000000,1801458000000,'{"message":16,"kind":"plan-refreshed","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(51,'summary.created',4,1801461600000,1801461600000,'{"from":"2027-01-25","to":"2027-01-31","workouts":3,"workouts_planned":3,"adherence_percent":100,"meals":0,"meal_days":0,"calories":0,"protein_g":0,"carbs_g":0,"fat_g":0}');
INSERT INTO "pacer_events" VALUES(52,'message.sent',4,1801461600000,1801461600000,'{"message":17,"kind":"weekly-summary","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(53,'streak.broken',4,1801515600000,1801515600000,'{"kind":"workout","length":12,"missed_on":"2027-02-01"}');
INSERT INTO "pacer_events" VALUES(54,'booking.requested',3,1801555200000,1801555200000,'{"booking":1,"starts_at":"2027-02-04T15:00:00Z","coach":"selin","cause":"member"}');
INSERT INTO "pacer_events" VALUES(55,'message.sent',3,1801555200000,1801555200000,'{"message":18,"kind":"booking-update","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(56,'message.sent',1,1801555200000,1801555200000,'{"message":19,"kind":"booking-update","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(57,'account.purged',NULL,1801558800000,1801558800000,'{"reference":"802094dcd319990853d0afa2024fcf6c"}');
INSERT INTO "pacer_events" VALUES(58,'reminder.due',3,1801584000000,1801584000000,'{"kind":"workout","date":"2027-02-02","time":"18:00"}');
INSERT INTO "pacer_events" VALUES(59,'message.sent',3,1801584000000,1801584000000,'{"message":20,"kind":"workout-reminder","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(60,'intake.completed',4,1801674000000,1801674000000,'{"intake":"second"}');
INSERT INTO "pacer_events" VALUES(61,'plan.flagged',4,1801674000000,1801674000000,'{"plan":4,"reasons":["main_lifts_lost"]}');
INSERT INTO "pacer_events" VALUES(62,'plan.created',4,1801674000000,1801674000000,'{"plan":4,"level":0,"kind":"customised"}');
INSERT INTO "pacer_events" VALUES(63,'message.sent',1,1801674000000,1801674000000,'{"message":21,"kind":"plan-flagged","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(64,'slots.added',1,1801688400000,1801688400000,'{"slots":2}');
INSERT INTO "pacer_events" VALUES(65,'subscription.renewed',4,1801731600000,1801731600000,'{"tier":"premium","cycle":"monthly","renews_at":"2027-03-04T09:00:00Z","paid_through":null}');
INSERT INTO "pacer_events" VALUES(66,'booking.expired',3,1801753200000,1801753200000,'{"booking":1,"starts_at":"2027-02-04T15:00:00Z","coach":"selin","cause":"time"}');
INSERT INTO "pacer_events" VALUES(67,'message.sent',3,1801753200000,1801753200000,'{"message":22,"kind":"booking-update","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(68,'message.sent',1,1801753200000,1801753200000,'{"message":23,"kind":"booking-update","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(69,'summary.created',4,1802066400000,1802066400000,'{"from":"2027-02-01","to":"2027-02-07","workouts":0,"workouts_planned":5,"adherence_percent":0,"meals":0,"meal_days":0,"calories":0,"protein_g":0,"carbs_g":0,"fat_g":0}');
INSERT INTO "pacer_events" VALUES(70,'message.sent',4,1802066400000,1802066400000,'{"message":24,"kind":"weekly-summary","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(71,'nutrition.generated',6,1802077200000,1802077200000,'{"expires_at":"2027-02-15T09:00:00Z"}');
INSERT INTO "pacer_events" VALUES(72,'password.reset_requested',2,1802077200000,1802077200000,'{}');
INSERT INTO "pacer_events" VALUES(73,'message.sent',2,1802077200000,1802077200000,'{"message":25,"kind":"password-reset","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(74,'account.locked',3,1802077200000,1802077200000,'{"method":"password","failures":5,"locked_until":"2027-02-08T09:15:00Z"}');
INSERT INTO "pacer_events" VALUES(75,'message.sent',3,1802077200000,1802077200000,'{"message":26,"kind":"account-locked","channel":"email","attempts":1}');
INSERT INTO "pacer_events" VALUES(76,'override.granted',6,1802077200000,1802077200000,'{"id":1,"kind":"messages","amount":5,"granted_at":"2027-02-08T09:00:00Z","expires_at":"2027-02-17T09:00:00Z"}');
CREATE TABLE pacer_flags (flag TEXT PRIMARY KEY, enabled INTEGER NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO "pacer_flags" VALUES('attachments',1);
INSERT INTO "pacer_flags" VALUES('rating_prompts',1);
CREATE TABLE pacer_former_addresses (
  member INTEGER NOT NULL REFERENCES pacer_members,
  address TEXT NOT NULL,
  PRIMARY KEY (member, address)
) STRICT, WITHOUT ROWID;
CREATE TABLE pacer_identities (
  member INTEGER NOT NULL REFERENCES pacer_members,
  provider TEXT NOT NULL,
  digest BLOB NOT NULL,
  linked_at INTEGER NOT NULL,
  UNIQUE (member, provider),
  UNIQUE (provider, digest)
) STRICT;
CREATE TABLE pacer_inbox_activity (
  entry INTEGER PRIMARY KEY,
  member ANY, at ANY, kind ANY, coach ANY, idempotency_key ANY, calories ANY, protein_g ANY,
  carbs_g ANY, fat_g ANY
) STRICT;
CREATE TABLE pacer_inbox_members (
  entry INTEGER PRIMARY KEY,
  member ANY, at ANY, email ANY, phone ANY, name ANY, timezone ANY, locale ANY, tier ANY, role ANY,
  coach ANY, quota_anchor ANY, anchor_day ANY, joined_at ANY, renews_at ANY, password_hash ANY,
  intake ANY
, action ANY, clear ANY) STRICT;
CREATE TABLE pacer_inbox_messages (
  entry INTEGER PRIMARY KEY,
  member ANY, address ANY, channel ANY, kind ANY, subject ANY, body ANY, data ANY, urgent ANY,
  send_at ANY, expires_at ANY, dedup_key ANY
) STRICT;
CREATE TABLE pacer_inbox_tasks (
  entry INTEGER PRIMARY KEY,
  job ANY, run_at ANY, payload ANY, unique_key ANY
, action ANY) STRICT;
CREATE TABLE pacer_inbox_usage (
  entry INTEGER PRIMARY KEY,
  member ANY, at ANY, kind ANY, amount ANY, idempotency_key ANY
) STRICT;
CREATE TABLE pacer_intakes (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  gender TEXT,
  goal TEXT,
  location TEXT,
  age INTEGER,
  weight_kg REAL,
  height_cm REAL,
  experience TEXT,
  days INTEGER,
  injuries TEXT,
  activity TEXT
) STRICT;
INSERT INTO "pacer_intakes" VALUES(2,'female','lose_weight','home',NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pacer_intakes" VALUES(4,'male','build_muscle','gym',NULL,NULL,NULL,'intermediate',4,'knee',NULL);
CREATE TABLE pacer_job_health (
  job TEXT PRIMARY KEY,
  succeeded_at INTEGER,
  took INTEGER,
  watched_since INTEGER,
  recovered_at INTEGER,
  recovers_at INTEGER,
  log_bytes INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
INSERT INTO "pacer_job_health" VALUES('kpi-report',1802066400000,0,NULL,NULL,NULL,0);
CREATE TABLE pacer_job_rounds (
  job TEXT NOT NULL,
  earlier TEXT NOT NULL,
  scheduled_at INTEGER NOT NULL,
  succeeded INTEGER NOT NULL,
  PRIMARY KEY (job, earlier)
) STRICT, WITHOUT ROWID;
CREATE TABLE pacer_job_troubles (
  job TEXT NOT NULL,
  trouble TEXT NOT NULL,
  run INTEGER,
  told_at INTEGER NOT NULL,
  PRIMARY KEY (job, trouble)
) STRICT, WITHOUT ROWID;
CREATE TABLE pacer_jobs (
  name TEXT PRIMARY KEY,
  paused INTEGER NOT NULL DEFAULT 0,
  timetable TEXT,
  cursor_at INTEGER
, absent_since INTEGER, paused_until INTEGER, is_spared INTEGER NOT NULL DEFAULT 0, boot_id TEXT) STRICT, WITHOUT ROWID;
INSERT INTO "pacer_jobs" VALUES('kpi-report',0,'0 6 * * MON UTC',1802066400000,NULL,NULL,0,NULL);
CREATE TABLE pacer_keys (
  name TEXT NOT NULL,
  role TEXT NOT NULL,
  digest BLOB NOT NULL UNIQUE,
  created_at INTEGER NOT NULL,
  revoked_at INTEGER
, email TEXT) STRICT;
INSERT INTO "pacer_keys" VALUES('service','service',X'06FA5AA533FA2817F01CBA88B6EDB784920E5D5EFE03524B06869F0F3901ED4E',1802077200000,NULL,NULL);
INSERT INTO "pacer_keys" VALUES('admin','admin',X'0AD76AB9225C0B674064DDDA7288D85FA5C8BDD109D57358628DAE66F5C012C3',1802077200000,NULL,NULL);
CREATE TABLE pacer_lockouts (
  subject TEXT NOT NULL,
  method TEXT NOT NULL,
  member INTEGER REFERENCES pacer_members,
  locked_at INTEGER NOT NULL,
  locked_until INTEGER NOT NULL,
  UNIQUE (subject, method)
) STRICT;
INSERT INTO "pacer_lockouts" VALUES('3','password',3,1802077200000,1802078100000);
CREATE TABLE pacer_mail_files (
  id TEXT NOT NULL UNIQUE,
  member INTEGER REFERENCES pacer_members,
  address TEXT,
  about TEXT
) STRICT;
INSERT INTO "pacer_mail_files" VALUES('013ebb764e06d4844b4695816d9db3e7',4,'emre@example.com',NULL);
INSERT INTO "pacer_mail_files" VALUES('c41c6d56c7a4bb0b90ff54d12f0526a6',3,'omar@example.com',NULL);
INSERT INTO "pacer_mail_files" VALUES('652796569b37b63940fcf2eacb2f5559',3,'omar@example.com',NULL);
INSERT INTO "pacer_mail_files" VALUES('143823a025e96d69fbf37cc22c7e83d6',2,'layla@example.com',NULL);
INSERT INTO "pacer_mail_files" VALUES('551adcb51ec25f92d899722ecb62502d',4,'emre@example.com',NULL);
INSERT INTO "pacer_mail_files" VALUES('6c4df6383c0ed10dd2b9aad34156739c',3,'omar@example.com',NULL);
INSERT INTO "pacer_mail_files" VALUES('7e68dccbb1a32c16549ce5a73d10d05e',3,'omar@example.com','selin');
INSERT INTO "pacer_mail_files" VALUES('cb57dc3b980f24158d3d92073e5bf579',2,'layla@example.com',NULL);
INSERT INTO "pacer_mail_files" VALUES('223b1e675a7238d1d2372bc5abcbf6f8',2,'layla@example.com',NULL);
INSERT INTO "pacer_mail_files" VALUES('a013a705e9076c495f0487d711852e4d',4,'emre@example.com',NULL);
INSERT INTO "pacer_mail_files" VALUES('5fb4a6bf6e0a465a317fce621b668b3d',4,'emre@example.com',NULL);
INSERT INTO "pacer_mail_files" VALUES('898de2d15128a1ac506d17b115f7d7ea',4,'emre@example.com',NULL);
INSERT INTO "pacer_mail_files" VALUES('9731f6cbcb4cc145a54a352d55f1d4b9',4,'emre@example.com','selin');
INSERT INTO "pacer_mail_files" VALUES('00c1ca79e89f9546f4d0e5370eee287d',4,'emre@example.com',NULL);
INSERT INTO "pacer_mail_files" VALUES('582b1bf0c3686da934b0fcc890b84312',2,'layla@example.com',NULL);
INSERT INTO "pacer_mail_files" VALUES('5bdd8f032d96c3a04e8372fd661a274d',4,'emre@example.com',NULL);
INSERT INTO "pacer_mail_files" VALUES('f1aea7ed7e9309bb0eb73ee298cc7bca',4,'emre@example.com',NULL);
INSERT INTO "pacer_mail_files" VALUES('3f828735101097689d3807795cca2cec',3,'omar@example.com','selin');
INSERT INTO "pacer_mail_files" VALUES('8e1f5b9d09b2e27dc1c86b096e69f03a',1,'selin@example.com','omar');
INSERT INTO "pacer_mail_files" VALUES('2e579cb8fda7b9a90a5027da3a08eed7',3,'omar@example.com',NULL);
INSERT INTO "pacer_mail_files" VALUES('f82a1e1255b134adf5e4b3176a127889',1,'selin@example.com','emre');
INSERT INTO "pacer_mail_files" VALUES('c22c790bcae71933d433cb15f1a49dc8',3,'omar@example.com','selin');
INSERT INTO "pacer_mail_files" VALUES('bf234aa5ceeeb9c3e3c882c102d05c9e',1,'selin@example.com','omar');
INSERT INTO "pacer_mail_files" VALUES('d96722d12ec73cd3c715f14841bd18fa',4,'emre@example.com',NULL);
INSERT INTO "pacer_mail_files" VALUES('cf29701a47a9fd4f3bb05a4921f7d54e',2,'layla@example.com',NULL);
INSERT INTO "pacer_mail_files" VALUES('268cb000929eadece60dbcc76a5475e4',3,'omar@example.com',NULL);
CREATE TABLE pacer_member_rows (
  key INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  seen BLOB,
  is_missing INTEGER NOT NULL DEFAULT 0,
  waits_for TEXT
) STRICT;
CREATE TABLE pacer_member_table (
  one INTEGER PRIMARY KEY CHECK (one = 1),
  edition TEXT NOT NULL,
  owner TEXT NOT NULL,
  shape TEXT,
  map TEXT NOT NULL,
  phase TEXT,
  last_key ANY
) STRICT;
CREATE TABLE pacer_members (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  email TEXT,
  phone TEXT,
  name TEXT,
  zone TEXT NOT NULL,
  language TEXT NOT NULL,
  role TEXT NOT NULL,
  tier TEXT NOT NULL,
  status TEXT NOT NULL DEFAULT 'active',
  coach INTEGER REFERENCES pacer_members,
  joined_at INTEGER NOT NULL,
  last_active_at INTEGER NOT NULL
, suspended_at INTEGER) STRICT;
INSERT INTO "pacer_members" VALUES(1,'selin','selin@example.com',NULL,'Selin','Europe/Istanbul','tr','coach','freemium','active',NULL,1799053200000,1799053200000,NULL);
INSERT INTO "pacer_members" VALUES(2,'layla','layla@example.com',NULL,'Layla','Asia/Riyadh','ar','member','premium','active',1,1799053200000,1799055000000,NULL);
INSERT INTO "pacer_members" VALUES(3,'omar','omar@example.com',NULL,'Omar','Africa/Cairo','en','member','freemium','active',1,1799053200000,1801555200000,NULL);
INSERT INTO "pacer_members" VALUES(4,'emre','emre@example.com',NULL,'Emre','Europe/Istanbul','tr','member','premium','active',1,1799053200000,1801242000000,NULL);
INSERT INTO "pacer_members" VALUES(6,'sara','sara@example.com','+966501234567','سارة','Asia/Riyadh','en','member','freemium','active',1,1802077200000,1802077200000,NULL);
CREATE TABLE pacer_meta (key TEXT PRIMARY KEY, value ANY) STRICT;
INSERT INTO "pacer_meta" VALUES('identity','dc7343d72856f1744eea28e1e3a7b014');
INSERT INTO "pacer_meta" VALUES('members',5);
INSERT INTO "pacer_meta" VALUES('format',2);
INSERT INTO "pacer_meta" VALUES('sandbox',1);
INSERT INTO "pacer_meta" VALUES('demo',1);
INSERT INTO "pacer_meta" VALUES('key_fingerprint','7d9974cc8409b5f7');
INSERT INTO "pacer_meta" VALUES('keyring',X'75897A5884927737C2F0E3836D85465F371EE30EF08B1828076E706B');
INSERT INTO "pacer_meta" VALUES('zone_edition','2025b-835c1ddd1904dd58');
INSERT INTO "pacer_meta" VALUES('zone_cursor',NULL);
INSERT INTO "pacer_meta" VALUES('rule_chain',NULL);
INSERT INTO "pacer_meta" VALUES('last_log_trim_at',1801558800000);
INSERT INTO "pacer_meta" VALUES('fake_now',1802077200000);
CREATE TABLE pacer_meter_periods (
  member INTEGER NOT NULL REFERENCES pacer_members,
  meter TEXT NOT NULL,
  starts_at INTEGER NOT NULL,
  ends_at INTEGER NOT NULL,
  ends_zone TEXT,
  resets_at INTEGER,
  used INTEGER NOT NULL,
  warned INTEGER NOT NULL DEFAULT 0,
  UNIQUE (member, meter, ends_at)
) STRICT;
CREATE TABLE pacer_meters (
  meter TEXT PRIMARY KEY,
  period TEXT NOT NULL,
  anchor TEXT NOT NULL,
  names TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE TABLE pacer_nutrition (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  generated_at INTEGER NOT NULL,
  expires_at INTEGER,
  locks_at INTEGER,
  warns_at INTEGER
) STRICT;
INSERT INTO "pacer_nutrition" VALUES(2,1799055000000,NULL,NULL,NULL);
INSERT INTO "pacer_nutrition" VALUES(6,1802077200000,1802682000000,1802682000000,1802595600000);
CREATE TABLE pacer_nutrition_plans (
  id INTEGER PRIMARY KEY,
  member INTEGER NOT NULL REFERENCES pacer_members,
  starts_at INTEGER NOT NULL,
  publish_at INTEGER,
  basis TEXT NOT NULL,
  calories INTEGER NOT NULL,
  protein INTEGER NOT NULL,
  carbs INTEGER NOT NULL,
  fat INTEGER NOT NULL,
  note TEXT
, deficit_withheld TEXT) STRICT;
INSERT INTO "pacer_nutrition_plans" VALUES(1,2,1799055000000,NULL,'general',2000,110,251,62,NULL,'incomplete_intake');
INSERT INTO "pacer_nutrition_plans" VALUES(2,6,1802077200000,NULL,'general',2200,121,276,68,NULL,NULL);
CREATE TABLE pacer_outbox (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL,
  kind TEXT NOT NULL,
  channel TEXT NOT NULL,
  route TEXT NOT NULL,
  is_security INTEGER NOT NULL DEFAULT 0 CHECK (is_security IN (0, 1)),
  member INTEGER REFERENCES pacer_members,
  address TEXT,
  data TEXT,
  secrets BLOB,
  had_secrets INTEGER NOT NULL DEFAULT 0,
  dedup_key TEXT,
  state TEXT NOT NULL DEFAULT 'waiting',
  created_at INTEGER NOT NULL,
  due_at INTEGER NOT NULL,
  expires_at INTEGER,
  attempt INTEGER NOT NULL DEFAULT 0,
  forgiven_attempts INTEGER NOT NULL DEFAULT 0,
  maximum_attempts INTEGER,
  retry_until INTEGER,
  owner TEXT,
  finished_at INTEGER,
  result TEXT
, obstacle TEXT, origin TEXT, worded_as TEXT, sent_to TEXT, strikes INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO "pacer_outbox" VALUES(4,'143823a025e96d69fbf37cc22c7e83d6','nutrition-expiring','email','email',0,2,NULL,'{"expires_at":"2027-01-11T09:30:00Z"}',NULL,0,NULL,'sent',1799573400000,1799573400000,1799659800000,1,0,NULL,NULL,NULL,1799573400000,'written to /var/lib/pacer/pacer.db-mail/143823a025e96d69fbf37cc22c7e83d6.eml',NULL,NULL,NULL,'layla@example.com',0);
INSERT INTO "pacer_outbox" VALUES(5,'551adcb51ec25f92d899722ecb62502d','weekly-summary','email','email',0,4,NULL,'{"from":"2027-01-04","to":"2027-01-10","workouts":3,"workouts_planned":3,"adherence_percent":100,"meals":0,"meal_days":0,"calories":0,"protein_g":0,"carbs_g":0,"fat_g":0}',NULL,0,NULL,'sent',1799647200000,1799647200000,1799906400000,1,0,NULL,NULL,NULL,1799647200000,'written to /var/lib/pacer/pacer.db-mail/551adcb51ec25f92d899722ecb62502d.eml',NULL,NULL,NULL,'emre@example.com',0);
INSERT INTO "pacer_outbox" VALUES(6,'6c4df6383c0ed10dd2b9aad34156739c','message-quota-warning','email','email',0,3,NULL,'{"kind":"message","used":16,"limit":20,"resets_at":"2027-01-30T22:00:00Z"}',NULL,0,NULL,'sent',1799769600000,1799769600000,1801346400000,1,0,NULL,NULL,NULL,1799769600000,'written to /var/lib/pacer/pacer.db-mail/6c4df6383c0ed10dd2b9aad34156739c.eml',NULL,NULL,NULL,'omar@example.com',0);
INSERT INTO "pacer_outbox" VALUES(7,'7e68dccbb1a32c16549ce5a73d10d05e','rating-prompt','email','email',0,3,NULL,'{"prompt":1,"source":"chat","coach":"selin","lapses_at":"2027-01-19T16:30:00Z"}',NULL,0,NULL,'sent',1799771400000,1799771400000,1800376200000,1,0,NULL,NULL,NULL,1799771400000,'written to /var/lib/pacer/pacer.db-mail/7e68dccbb1a32c16549ce5a73d10d05e.eml',NULL,NULL,NULL,'omar@example.com',0);
INSERT INTO "pacer_outbox" VALUES(8,'cb57dc3b980f24158d3d92073e5bf579','abandoned-cart','email','email',0,2,NULL,'{"id":1,"user_id":"layla","product":"thick yoga mat","state":"open","updated_at":"2027-01-14T10:45:00Z"}',NULL,0,NULL,'sent',1799930700000,1799930700000,NULL,1,0,NULL,NULL,NULL,1799930700000,'written to /var/lib/pacer/pacer.db-mail/cb57dc3b980f24158d3d92073e5bf579.eml',NULL,'abandoned-cart 3 1799923500000',NULL,'layla@example.com',0);
INSERT INTO "pacer_outbox" VALUES(9,'223b1e675a7238d1d2372bc5abcbf6f8','plan-refreshed','email','email',0,2,NULL,'{"plan":2,"change":"same","refreshes_at":"2027-01-31T21:00:00Z"}',NULL,0,NULL,'sent',1800219600000,1800248400000,NULL,1,0,NULL,NULL,NULL,1800248400000,'written to /var/lib/pacer/pacer.db-mail/223b1e675a7238d1d2372bc5abcbf6f8.eml',NULL,NULL,NULL,'layla@example.com',0);
INSERT INTO "pacer_outbox" VALUES(10,'a013a705e9076c495f0487d711852e4d','plan-refreshed','email','email',0,4,NULL,'{"plan":2,"change":"harder","refreshes_at":"2027-01-31T21:00:00Z"}',NULL,0,NULL,'sent',1800219600000,1800248400000,NULL,1,0,NULL,NULL,NULL,1800248400000,'written to /var/lib/pacer/pacer.db-mail/a013a705e9076c495f0487d711852e4d.eml',NULL,NULL,NULL,'emre@example.com',0);
INSERT INTO "pacer_outbox" VALUES(11,'5fb4a6bf6e0a465a317fce621b668b3d','weekly-summary','email','email',0,4,NULL,'{"from":"2027-01-11","to":"2027-01-17","workouts":3,"workouts_planned":3,"adherence_percent":100,"meals":0,"meal_days":0,"calories":0,"protein_g":0,"carbs_g":0,"fat_g":0}',NULL,0,NULL,'sent',1800252000000,1800252000000,1800511200000,1,0,NULL,NULL,NULL,1800252000000,'written to /var/lib/pacer/pacer.db-mail/5fb4a6bf6e0a465a317fce621b668b3d.eml',NULL,NULL,NULL,'emre@example.com',0);
INSERT INTO "pacer_outbox" VALUES(12,'898de2d15128a1ac506d17b115f7d7ea','badge-awarded','email','email',0,4,NULL,'{"badge":"7_day_streak","awarded_at":"2027-01-18T17:00:00Z"}',NULL,0,NULL,'sent',1800291600000,1800291600000,NULL,1,0,NULL,NULL,NULL,1800291600000,'written to /var/lib/pacer/pacer.db-mail/898de2d15128a1ac506d17b115f7d7ea.eml',NULL,NULL,NULL,'emre@example.com',0);
INSERT INTO "pacer_outbox" VALUES(13,'9731f6cbcb4cc145a54a352d55f1d4b9','rating-prompt','email','email',0,4,NULL,'{"prompt":2,"source":"call","coach":"selin","lapses_at":"2027-01-28T15:25:00Z"}',NULL,0,NULL,'sent',1800545100000,1800545100000,1801149900000,1,0,NULL,NULL,NULL,1800545100000,'written to /var/lib/pacer/pacer.db-mail/9731f6cbcb4cc145a54a352d55f1d4b9.eml',NULL,NULL,NULL,'emre@example.com',0);
INSERT INTO "pacer_outbox" VALUES(14,'00c1ca79e89f9546f4d0e5370eee287d','weekly-summary','email','email',0,4,NULL,'{"from":"2027-01-18","to":"2027-01-24","workouts":3,"workouts_planned":3,"adherence_percent":100,"meals":0,"meal_days":0,"calories":0,"protein_g":0,"carbs_g":0,"fat_g":0}',NULL,0,NULL,'sent',1800856800000,1800856800000,1801116000000,1,0,NULL,NULL,NULL,1800856800000,'written to /var/lib/pacer/pacer.db-mail/00c1ca79e89f9546f4d0e5370eee287d.eml',NULL,NULL,NULL,'emre@example.com',0);
INSERT INTO "pacer_outbox" VALUES(15,'582b1bf0c3686da934b0fcc890b84312','plan-refreshed','email','email',0,2,NULL,'{"plan":3,"change":"same","refreshes_at":"2027-02-14T21:00:00Z"}',NULL,0,NULL,'sent',1801429200000,1801458000000,NULL,1,0,NULL,NULL,NULL,1801458000000,'written to /var/lib/pacer/pacer.db-mail/582b1bf0c3686da934b0fcc890b84312.eml',NULL,NULL,NULL,'layla@example.com',0);
INSERT INTO "pacer_outbox" VALUES(16,'5bdd8f032d96c3a04e8372fd661a274d','plan-refreshed','email','email',0,4,NULL,'{"plan":3,"change":"harder","refreshes_at":"2027-02-14T21:00:00Z"}',NULL,0,NULL,'sent',1801429200000,1801458000000,NULL,1,0,NULL,NULL,NULL,1801458000000,'written to /var/lib/pacer/pacer.db-mail/5bdd8f032d96c3a04e8372fd661a274d.eml',NULL,NULL,NULL,'emre@example.com',0);
INSERT INTO "pacer_outbox" VALUES(17,'f1aea7ed7e9309bb0eb73ee298cc7bca','weekly-summary','email','email',0,4,NULL,'{"from":"2027-01-25","to":"2027-01-31","workouts":3,"workouts_planned":3,"adherence_percent":100,"meals":0,"meal_days":0,"calories":0,"protein_g":0,"carbs_g":0,"fat_g":0}',NULL,0,NULL,'sent',1801461600000,1801461600000,1801720800000,1,0,NULL,NULL,NULL,1801461600000,'written to /var/lib/pacer/pacer.db-mail/f1aea7ed7e9309bb0eb73ee298cc7bca.eml',NULL,NULL,NULL,'emre@example.com',0);
INSERT INTO "pacer_outbox" VALUES(18,'3f828735101097689d3807795cca2cec','booking-update','email','email',0,3,NULL,'{"booking":1,"starts_at":"2027-02-04T15:00:00Z","minutes":15,"state":"pending","side":"member","cause":"member","member":"omar","coach":"selin","completes_at":null}',NULL,0,NULL,'sent',1801555200000,1801555200000,1801753200000,1,0,NULL,NULL,NULL,1801555200000,'written to /var/lib/pacer/pacer.db-mail/3f828735101097689d3807795cca2cec.eml',NULL,NULL,NULL,'omar@example.com',0);
INSERT INTO "pacer_outbox" VALUES(19,'8e1f5b9d09b2e27dc1c86b096e69f03a','booking-update','email','email',0,1,NULL,'{"booking":1,"starts_at":"2027-02-04T15:00:00Z","minutes":15,"state":"pending","side":"coach","cause":"member","member":"omar","coach":"selin","completes_at":null}',NULL,0,NULL,'sent',1801555200000,1801555200000,1801753200000,1,0,NULL,NULL,NULL,1801555200000,'written to /var/lib/pacer/pacer.db-mail/8e1f5b9d09b2e27dc1c86b096e69f03a.eml',NULL,NULL,NULL,'selin@example.com',0);
INSERT INTO "pacer_outbox" VALUES(20,'2e579cb8fda7b9a90a5027da3a08eed7','workout-reminder','email','email',0,3,NULL,'{"kind":"workout","date":"2027-02-02","time":"18:00"}',NULL,0,NULL,'sent',1801584000000,1801584000000,1801587600001,1,0,NULL,NULL,NULL,1801584000000,'written to /var/lib/pacer/pacer.db-mail/2e579cb8fda7b9a90a5027da3a08eed7.eml',NULL,NULL,NULL,'omar@example.com',0);
INSERT INTO "pacer_outbox" VALUES(21,'f82a1e1255b134adf5e4b3176a127889','plan-flagged','email','email',0,1,NULL,'{"member":"emre","about_health":true,"held_back":false,"minor":false,"older_beginner":false,"high_bmi_beginner":false,"underweight":false,"main_lifts_lost":true,"weekly_sets":false}',NULL,0,NULL,'sent',1801674000000,1801674000000,NULL,1,0,NULL,NULL,NULL,1801674000000,'written to /var/lib/pacer/pacer.db-mail/f82a1e1255b134adf5e4b3176a127889.eml',NULL,NULL,NULL,'selin@example.com',0);
INSERT INTO "pacer_outbox" VALUES(22,'c22c790bcae71933d433cb15f1a49dc8','booking-update','email','email',0,3,NULL,'{"booking":1,"starts_at":"2027-02-04T15:00:00Z","minutes":15,"state":"expired","side":"member","cause":"time","member":"omar","coach":"selin","completes_at":null}',NULL,0,NULL,'sent',1801753200000,1801753200000,1802358000000,1,0,NULL,NULL,NULL,1801753200000,'written to /var/lib/pacer/pacer.db-mail/c22c790bcae71933d433cb15f1a49dc8.eml',NULL,NULL,NULL,'omar@example.com',0);
INSERT INTO "pacer_outbox" VALUES(23,'bf234aa5ceeeb9c3e3c882c102d05c9e','booking-update','email','email',0,1,NULL,'{"booking":1,"starts_at":"2027-02-04T15:00:00Z","minutes":15,"state":"expired","side":"coach","cause":"time","member":"omar","coach":"selin","completes_at":null}',NULL,0,NULL,'sent',1801753200000,1801753200000,1802358000000,1,0,NULL,NULL,NULL,1801753200000,'written to /var/lib/pacer/pacer.db-mail/bf234aa5ceeeb9c3e3c882c102d05c9e.eml',NULL,NULL,NULL,'selin@example.com',0);
INSERT INTO "pacer_outbox" VALUES(24,'d96722d12ec73cd3c715f14841bd18fa','weekly-summary','email','email',0,4,NULL,'{"from":"2027-02-01","to":"2027-02-07","workouts":0,"workouts_planned":5,"adherence_percent":0,"meals":0,"meal_days":0,"calories":0,"protein_g":0,"carbs_g":0,"fat_g":0}',NULL,0,NULL,'sent',1802066400000,1802066400000,1802325600000,1,0,NULL,NULL,NULL,1802066400000,'written to /var/lib/pacer/pacer.db-mail/d96722d12ec73cd3c715f14841bd18fa.eml',NULL,NULL,NULL,'emre@example.com',0);
INSERT INTO "pacer_outbox" VALUES(25,'cf29701a47a9fd4f3bb05a4921f7d54e','password-reset','email','email',1,2,NULL,'{"expires_at":"2027-02-08T10:00:00Z","token_key":2}',NULL,1,NULL,'sent',1802077200000,1802077200000,1802080800000,1,0,NULL,NULL,NULL,1802077200000,'written to /var/lib/pacer/pacer.db-mail/cf29701a47a9fd4f3bb05a4921f7d54e.eml',NULL,NULL,NULL,'layla@example.com',0);
INSERT INTO "pacer_outbox" VALUES(26,'268cb000929eadece60dbcc76a5475e4','account-locked','email','email',1,3,NULL,'{"method":"password","failures":5,"locked_until":"2027-02-08T09:15:00Z"}',NULL,0,NULL,'sent',1802077200000,1802077200000,NULL,1,0,2,NULL,NULL,1802077200000,'written to /var/lib/pacer/pacer.db-mail/268cb000929eadece60dbcc76a5475e4.eml',NULL,NULL,NULL,'omar@example.com',0);
CREATE TABLE pacer_outbox_attempts (
  message INTEGER NOT NULL REFERENCES pacer_outbox,
  attempt INTEGER NOT NULL,
  at INTEGER NOT NULL,
  outcome TEXT NOT NULL,
  answer TEXT NOT NULL,
  PRIMARY KEY (message, attempt)
) STRICT, WITHOUT ROWID;
INSERT INTO "pacer_outbox_attempts" VALUES(4,1,1799573400000,'sent','written to /var/lib/pacer/pacer.db-mail/143823a025e96d69fbf37cc22c7e83d6.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(5,1,1799647200000,'sent','written to /var/lib/pacer/pacer.db-mail/551adcb51ec25f92d899722ecb62502d.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(6,1,1799769600000,'sent','written to /var/lib/pacer/pacer.db-mail/6c4df6383c0ed10dd2b9aad34156739c.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(7,1,1799771400000,'sent','written to /var/lib/pacer/pacer.db-mail/7e68dccbb1a32c16549ce5a73d10d05e.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(8,1,1799930700000,'sent','written to /var/lib/pacer/pacer.db-mail/cb57dc3b980f24158d3d92073e5bf579.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(9,1,1800248400000,'sent','written to /var/lib/pacer/pacer.db-mail/223b1e675a7238d1d2372bc5abcbf6f8.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(10,1,1800248400000,'sent','written to /var/lib/pacer/pacer.db-mail/a013a705e9076c495f0487d711852e4d.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(11,1,1800252000000,'sent','written to /var/lib/pacer/pacer.db-mail/5fb4a6bf6e0a465a317fce621b668b3d.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(12,1,1800291600000,'sent','written to /var/lib/pacer/pacer.db-mail/898de2d15128a1ac506d17b115f7d7ea.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(13,1,1800545100000,'sent','written to /var/lib/pacer/pacer.db-mail/9731f6cbcb4cc145a54a352d55f1d4b9.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(14,1,1800856800000,'sent','written to /var/lib/pacer/pacer.db-mail/00c1ca79e89f9546f4d0e5370eee287d.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(15,1,1801458000000,'sent','written to /var/lib/pacer/pacer.db-mail/582b1bf0c3686da934b0fcc890b84312.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(16,1,1801458000000,'sent','written to /var/lib/pacer/pacer.db-mail/5bdd8f032d96c3a04e8372fd661a274d.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(17,1,1801461600000,'sent','written to /var/lib/pacer/pacer.db-mail/f1aea7ed7e9309bb0eb73ee298cc7bca.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(18,1,1801555200000,'sent','written to /var/lib/pacer/pacer.db-mail/3f828735101097689d3807795cca2cec.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(19,1,1801555200000,'sent','written to /var/lib/pacer/pacer.db-mail/8e1f5b9d09b2e27dc1c86b096e69f03a.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(20,1,1801584000000,'sent','written to /var/lib/pacer/pacer.db-mail/2e579cb8fda7b9a90a5027da3a08eed7.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(21,1,1801674000000,'sent','written to /var/lib/pacer/pacer.db-mail/f82a1e1255b134adf5e4b3176a127889.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(22,1,1801753200000,'sent','written to /var/lib/pacer/pacer.db-mail/c22c790bcae71933d433cb15f1a49dc8.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(23,1,1801753200000,'sent','written to /var/lib/pacer/pacer.db-mail/bf234aa5ceeeb9c3e3c882c102d05c9e.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(24,1,1802066400000,'sent','written to /var/lib/pacer/pacer.db-mail/d96722d12ec73cd3c715f14841bd18fa.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(25,1,1802077200000,'sent','written to /var/lib/pacer/pacer.db-mail/cf29701a47a9fd4f3bb05a4921f7d54e.eml');
INSERT INTO "pacer_outbox_attempts" VALUES(26,1,1802077200000,'sent','written to /var/lib/pacer/pacer.db-mail/268cb000929eadece60dbcc76a5475e4.eml');
CREATE TABLE pacer_outbox_outages (
  route TEXT PRIMARY KEY,
  began_at INTEGER NOT NULL,
  probe_at INTEGER NOT NULL,
  is_requested INTEGER NOT NULL DEFAULT 0,
  failures INTEGER NOT NULL,
  reason TEXT NOT NULL
, is_inferred INTEGER NOT NULL DEFAULT 0, provider TEXT, newest_probe INTEGER NOT NULL DEFAULT 0) STRICT, WITHOUT ROWID;
CREATE TABLE pacer_outbox_refusals (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  message INTEGER NOT NULL UNIQUE REFERENCES pacer_outbox,
  attempt INTEGER NOT NULL,
  route TEXT NOT NULL,
  reason TEXT NOT NULL,
  gist TEXT NOT NULL,
  recipient BLOB NOT NULL,
  secrets BLOB,
  at INTEGER NOT NULL,
  is_in_row INTEGER NOT NULL DEFAULT 1,
  is_held INTEGER NOT NULL DEFAULT 1
) STRICT;
CREATE TABLE pacer_overrides (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  member INTEGER NOT NULL REFERENCES pacer_members,
  kind TEXT NOT NULL,
  amount INTEGER,
  granted_at INTEGER NOT NULL,
  expires_at INTEGER NOT NULL
) STRICT;
INSERT INTO "pacer_overrides" VALUES(1,6,'messages',5,1802077200000,1802854800000);
CREATE TABLE pacer_paid_sends (
  message INTEGER PRIMARY KEY,
  number BLOB NOT NULL,
  at INTEGER NOT NULL
) STRICT;
CREATE TABLE pacer_plan_day_swaps (
  member INTEGER NOT NULL REFERENCES pacer_members,
  slot TEXT NOT NULL,
  day INTEGER NOT NULL,
  swap TEXT NOT NULL,
  PRIMARY KEY (member, slot, day)
) STRICT, WITHOUT ROWID;
CREATE TABLE pacer_plan_requests (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  due_at INTEGER NOT NULL
) STRICT;
CREATE TABLE pacer_plan_rhythms (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  refresh_on TEXT NOT NULL,
  refresh_zone TEXT NOT NULL,
  refresh_at INTEGER
) STRICT;
INSERT INTO "pacer_plan_rhythms" VALUES(2,'2027-02-15','Asia/Riyadh',1802638800000);
INSERT INTO "pacer_plan_rhythms" VALUES(4,'2027-02-15','Europe/Istanbul',1802638800000);
CREATE TABLE pacer_plan_slots (
  member INTEGER NOT NULL REFERENCES pacer_members,
  slot TEXT NOT NULL,
  swap TEXT,
  locked INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (member, slot)
) STRICT, WITHOUT ROWID;
CREATE TABLE pacer_plans (
  member INTEGER NOT NULL REFERENCES pacer_members,
  number INTEGER NOT NULL,
  routine INTEGER NOT NULL,
  level INTEGER NOT NULL,
  starts_on TEXT NOT NULL,
  starts_at INTEGER NOT NULL,
  planned INTEGER NOT NULL, flag_reasons TEXT,
  PRIMARY KEY (member, number)
) STRICT, WITHOUT ROWID;
INSERT INTO "pacer_plans" VALUES(2,1,1,0,'2027-01-04',1799053200000,6,'[]');
INSERT INTO "pacer_plans" VALUES(2,2,1,0,'2027-01-18',1800219600000,6,'[]');
INSERT INTO "pacer_plans" VALUES(2,3,1,0,'2027-02-01',1801429200000,6,'[]');
INSERT INTO "pacer_plans" VALUES(4,1,2,0,'2027-01-04',1799053200000,6,'[]');
INSERT INTO "pacer_plans" VALUES(4,2,3,1,'2027-01-18',1800219600000,6,'[]');
INSERT INTO "pacer_plans" VALUES(4,3,4,2,'2027-02-01',1801429200000,6,'[]');
INSERT INTO "pacer_plans" VALUES(4,4,5,0,'2027-02-03',1801674000000,8,'["main_lifts_lost"]');
CREATE TABLE pacer_preferences (
  member INTEGER NOT NULL REFERENCES pacer_members,
  topic TEXT NOT NULL,
  choice TEXT NOT NULL,
  PRIMARY KEY (member, topic)
) STRICT, WITHOUT ROWID;
INSERT INTO "pacer_preferences" VALUES(6,'plan-refreshed','off');
CREATE TABLE pacer_push_tickets (
  message INTEGER PRIMARY KEY REFERENCES pacer_outbox,
  ticket TEXT NOT NULL,
  check_at INTEGER NOT NULL,
  expires_at INTEGER NOT NULL
, route TEXT NOT NULL DEFAULT 'push', is_security INTEGER NOT NULL DEFAULT 0, secrets BLOB) STRICT;
CREATE TABLE pacer_push_tokens (
  token TEXT PRIMARY KEY,
  member INTEGER NOT NULL REFERENCES pacer_members,
  added_at INTEGER NOT NULL
) STRICT;
CREATE TABLE pacer_quiet_hours (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  hours TEXT NOT NULL
) STRICT;
INSERT INTO "pacer_quiet_hours" VALUES(6,'23:00-07:00');
CREATE TABLE pacer_quota_history (
  member INTEGER NOT NULL REFERENCES pacer_members,
  starts_at INTEGER NOT NULL,
  ends_at INTEGER NOT NULL,
  messages INTEGER NOT NULL,
  calls INTEGER NOT NULL,
  PRIMARY KEY (member, starts_at)
) STRICT, WITHOUT ROWID;
INSERT INTO "pacer_quota_history" VALUES(1,1798761600000,1801440000000,0,0);
INSERT INTO "pacer_quota_history" VALUES(2,1798761600000,1801440000000,0,0);
INSERT INTO "pacer_quota_history" VALUES(3,1798668000000,1801346400000,16,0);
INSERT INTO "pacer_quota_history" VALUES(4,1797282000000,1799960400000,0,0);
CREATE TABLE pacer_quotas (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  anchor TEXT NOT NULL,
  anchor_day INTEGER NOT NULL,
  starts_at INTEGER NOT NULL,
  ends_at INTEGER NOT NULL,
  ends_zone TEXT,
  messages INTEGER NOT NULL DEFAULT 0,
  calls INTEGER NOT NULL DEFAULT 0,
  warned INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO "pacer_quotas" VALUES(1,'utc',4,1801440000000,1803859200000,NULL,0,0,0);
INSERT INTO "pacer_quotas" VALUES(2,'utc',4,1801440000000,1803859200000,NULL,0,0,0);
INSERT INTO "pacer_quotas" VALUES(3,'local',31,1801346400000,1803765600000,'Africa/Cairo',0,0,0);
INSERT INTO "pacer_quotas" VALUES(4,'local',15,1799960400000,1802638800000,'Europe/Istanbul',0,0,0);
INSERT INTO "pacer_quotas" VALUES(6,'utc',8,1801440000000,1803859200000,NULL,1,0,0);
CREATE TABLE pacer_rating_prompts (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  member INTEGER NOT NULL REFERENCES pacer_members,
  coach INTEGER REFERENCES pacer_members,
  source TEXT NOT NULL,
  occasion TEXT NOT NULL,
  prompted_at INTEGER NOT NULL,
  lapses_at INTEGER,
  UNIQUE (member, source, occasion)
) STRICT;
INSERT INTO "pacer_rating_prompts" VALUES(1,3,1,'chat','1 2027-01-12',1799771400000,NULL);
INSERT INTO "pacer_rating_prompts" VALUES(2,4,1,'call','call-1',1800545100000,NULL);
CREATE TABLE pacer_rating_summaries (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  count INTEGER NOT NULL,
  stars INTEGER NOT NULL
) STRICT;
CREATE TABLE pacer_ratings (
  prompt INTEGER PRIMARY KEY REFERENCES pacer_rating_prompts,
  member INTEGER NOT NULL REFERENCES pacer_members,
  coach INTEGER REFERENCES pacer_members,
  stars INTEGER NOT NULL,
  comment TEXT,
  at INTEGER NOT NULL,
  hidden_at INTEGER
, is_new INTEGER NOT NULL DEFAULT 0) STRICT;
CREATE TABLE pacer_receipts (
  slot BLOB NOT NULL UNIQUE,
  request BLOB NOT NULL,
  member INTEGER REFERENCES pacer_members,
  at INTEGER NOT NULL,
  answer TEXT
) STRICT;
INSERT INTO "pacer_receipts" VALUES(X'33A62228792C2D3B3A4529A40E564834C6218B60A6FE2F0E10AB8CF90907EB07',X'814DCBDE09CAE92061EB6B34045532C933AFD2485948D0CF4C598318E02B755D',6,1802077200000,'{"kind":"message","warning":false,"used":1,"limit":20,"remaining":19,"resets_at":"2027-03-01T00:00:00Z","resets_on":"2027-03-01"}');
CREATE TABLE pacer_refusals (
  member INTEGER NOT NULL REFERENCES pacer_members,
  occasion TEXT NOT NULL,
  quiet_until INTEGER NOT NULL,
  PRIMARY KEY (member, occasion)
) STRICT, WITHOUT ROWID;
CREATE TABLE pacer_reminders (
  member INTEGER NOT NULL REFERENCES pacer_members,
  kind TEXT NOT NULL,
  schedule TEXT NOT NULL,
  next_on TEXT NOT NULL,
  next_time TEXT NOT NULL,
  due_at INTEGER,
  UNIQUE (member, kind)
) STRICT;
INSERT INTO "pacer_reminders" VALUES(3,'workout','18:00 tue','2027-02-09','18:00',1802188800000);
CREATE TABLE pacer_routines (
  key INTEGER PRIMARY KEY,
  digest BLOB NOT NULL UNIQUE,
  member INTEGER REFERENCES pacer_members,
  kind TEXT NOT NULL,
  title TEXT NOT NULL,
  template TEXT,
  version INTEGER,
  workouts TEXT NOT NULL,
  weekly_sets TEXT NOT NULL,
  flagged INTEGER NOT NULL
) STRICT;
INSERT INTO "pacer_routines" VALUES(1,X'81963E03D45E9B120EDEC140812E405FAED3E82B0C1A2548945A83A6C75402DF',NULL,'starter','Lose weight at home','starter-lose-weight-home',1,'[{"day":1,"title":"Full body A","exercises":[{"id":"bodyweight-squat","name":"Bodyweight squat","muscle":"quads","equipment":"bodyweight","sets":3,"min_reps":10,"max_reps":15,"added_load_percent":0,"rest_seconds":45,"slot":"bodyweight-squat","replaced_for":null,"locked":false},{"id":"incline-push-up","name":"Incline push-up","muscle":"chest","equipment":"bodyweight","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":0,"rest_seconds":60,"slot":"incline-push-up","replaced_for":null,"locked":false},{"id":"band-row","name":"Band row","muscle":"back","equipment":"band","sets":3,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":45,"slot":"band-row","replaced_for":null,"locked":false},{"id":"glute-bridge","name":"Glute bridge","muscle":"glutes","equipment":"bodyweight","sets":3,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":45,"slot":"glute-bridge","replaced_for":null,"locked":false},{"id":"plank","name":"Plank","muscle":"core","equipment":"bodyweight","sets":2,"seconds":20,"added_load_percent":0,"rest_seconds":45,"slot":"plank","replaced_for":null,"locked":false},{"id":"brisk-walk","name":"Brisk walk","muscle":"cardio","equipment":"bodyweight","sets":1,"seconds":1500,"added_load_percent":0,"rest_seconds":0,"slot":"brisk-walk","replaced_for":null,"locked":false}]},{"day":3,"title":"Full body B","exercises":[{"id":"band-good-morning","name":"Band good morning","muscle":"hamstrings","equipment":"band","sets":3,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":45,"slot":"band-good-morning","replaced_for":null,"locked":false},{"id":"band-chest-press","name":"Band chest press","muscle":"chest","equipment":"band","sets":2,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":45,"slot":"band-chest-press","replaced_for":null,"locked":false},{"id":"band-pulldown","name":"Band pulldown","muscle":"back","equipment":"band","sets":3,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":45,"slot":"band-pulldown","replaced_for":null,"locked":false},{"id":"wall-sit","name":"Wall sit","muscle":"quads","equipment":"bodyweight","sets":2,"seconds":20,"added_load_percent":0,"rest_seconds":45,"slot":"wall-sit","replaced_for":null,"locked":false},{"id":"dead-bug","name":"Dead bug","muscle":"core","equipment":"bodyweight","sets":2,"min_reps":8,"max_reps":10,"added_load_percent":0,"rest_seconds":45,"slot":"dead-bug","replaced_for":null,"locked":false},{"id":"brisk-walk","name":"Brisk walk","muscle":"cardio","equipment":"bodyweight","sets":1,"seconds":1500,"added_load_percent":0,"rest_seconds":0,"slot":"brisk-walk","replaced_for":null,"locked":false}]},{"day":5,"title":"Full body C","exercises":[{"id":"split-squat","name":"Split squat","muscle":"quads","equipment":"bodyweight","sets":3,"min_reps":6,"max_reps":10,"added_load_percent":0,"rest_seconds":60,"slot":"split-squat","replaced_for":null,"locked":false},{"id":"knee-push-up","name":"Knee push-up","muscle":"chest","equipment":"bodyweight","sets":2,"min_reps":6,"max_reps":10,"added_load_percent":0,"rest_seconds":60,"slot":"knee-push-up","replaced_for":null,"locked":false},{"id":"band-row","name":"Band row","muscle":"back","equipment":"band","sets":2,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":45,"slot":"band-row","replaced_for":null,"locked":false},{"id":"hamstring-walkout","name":"Hamstring walkout","muscle":"hamstrings","equipment":"bodyweight","sets":2,"min_reps":5,"max_reps":8,"added_load_percent":0,"rest_seconds":60,"slot":"hamstring-walkout","replaced_for":null,"locked":false},{"id":"band-pull-apart","name":"Band pull-apart","muscle":"shoulders","equipment":"band","sets":2,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":45,"slot":"band-pull-apart","replaced_for":null,"locked":false},{"id":"brisk-walk","name":"Brisk walk","muscle":"cardio","equipment":"bodyweight","sets":1,"seconds":1500,"added_load_percent":0,"rest_seconds":0,"slot":"brisk-walk","replaced_for":null,"locked":false}]}]','{"chest":{"sets":7,"target":7},"back":{"sets":8,"target":8},"shoulders":{"sets":2,"target":2},"quads":{"sets":8,"target":8},"hamstrings":{"sets":5,"target":5},"glutes":{"sets":3,"target":3}}',0);
INSERT INTO "pacer_routines" VALUES(2,X'5D900861273ABDD678DE54AB8D155EA03BA094514F2D242FF992E0D4988BAA48',NULL,'starter','Build muscle at the gym','starter-build-muscle-gym',1,'[{"day":1,"title":"Full body A","exercises":[{"id":"goblet-squat","name":"Goblet squat","muscle":"quads","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":0,"rest_seconds":120,"slot":"goblet-squat","replaced_for":null,"locked":false},{"id":"dumbbell-bench-press","name":"Dumbbell bench press","muscle":"chest","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":0,"rest_seconds":120,"slot":"dumbbell-bench-press","replaced_for":null,"locked":false},{"id":"lat-pulldown","name":"Lat pulldown","muscle":"back","equipment":"cable","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":0,"rest_seconds":90,"slot":"lat-pulldown","replaced_for":null,"locked":false},{"id":"seated-leg-curl","name":"Seated leg curl","muscle":"hamstrings","equipment":"machine","sets":3,"min_reps":10,"max_reps":12,"added_load_percent":0,"rest_seconds":60,"slot":"seated-leg-curl","replaced_for":null,"locked":false},{"id":"lateral-raise","name":"Lateral raise","muscle":"shoulders","equipment":"dumbbell","sets":2,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":60,"slot":"lateral-raise","replaced_for":null,"locked":false},{"id":"plank","name":"Plank","muscle":"core","equipment":"bodyweight","sets":2,"seconds":30,"added_load_percent":0,"rest_seconds":45,"slot":"plank","replaced_for":null,"locked":false}]},{"day":3,"title":"Full body B","exercises":[{"id":"dumbbell-romanian-deadlift","name":"Dumbbell Romanian deadlift","muscle":"hamstrings","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":0,"rest_seconds":120,"slot":"dumbbell-romanian-deadlift","replaced_for":null,"locked":false},{"id":"seated-dumbbell-press","name":"Seated dumbbell press","muscle":"shoulders","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":0,"rest_seconds":90,"slot":"seated-dumbbell-press","replaced_for":null,"locked":false},{"id":"seated-cable-row","name":"Seated cable row","muscle":"back","equipment":"cable","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":0,"rest_seconds":90,"slot":"seated-cable-row","replaced_for":null,"locked":false},{"id":"leg-extension","name":"Leg extension","muscle":"quads","equipment":"machine","sets":2,"min_reps":10,"max_reps":15,"added_load_percent":0,"rest_seconds":60,"slot":"leg-extension","replaced_for":null,"locked":false},{"id":"cable-fly","name":"Cable fly","muscle":"chest","equipment":"cable","sets":2,"min_reps":10,"max_reps":15,"added_load_percent":0,"rest_seconds":60,"slot":"cable-fly","replaced_for":null,"locked":false},{"id":"dumbbell-curl","name":"Dumbbell curl","muscle":"biceps","equipment":"dumbbell","sets":2,"min_reps":10,"max_reps":12,"added_load_percent":0,"rest_seconds":60,"slot":"dumbbell-curl","replaced_for":null,"locked":false},{"id":"standing-calf-machine","name":"Standing calf machine","muscle":"calves","equipment":"machine","sets":2,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":60,"slot":"standing-calf-machine","replaced_for":null,"locked":false}]},{"day":5,"title":"Full body C","exercises":[{"id":"leg-press","name":"Leg press","muscle":"quads","equipment":"machine","sets":3,"min_reps":10,"max_reps":12,"added_load_percent":0,"rest_seconds":120,"slot":"leg-press","replaced_for":null,"locked":false},{"id":"incline-dumbbell-press","name":"Incline dumbbell press","muscle":"chest","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":0,"rest_seconds":90,"slot":"incline-dumbbell-press","replaced_for":null,"locked":false},{"id":"chest-supported-row","name":"Chest-supported row","muscle":"back","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":0,"rest_seconds":90,"slot":"chest-supported-row","replaced_for":null,"locked":false},{"id":"dumbbell-hip-thrust","name":"Dumbbell hip thrust","muscle":"glutes","equipment":"dumbbell","sets":3,"min_reps":10,"max_reps":12,"added_load_percent":0,"rest_seconds":90,"slot":"dumbbell-hip-thrust","replaced_for":null,"locked":false},{"id":"cable-face-pull","name":"Cable face pull","muscle":"shoulders","equipment":"cable","sets":2,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":60,"slot":"cable-face-pull","replaced_for":null,"locked":false},{"id":"rope-pushdown","name":"Rope pushdown","muscle":"triceps","equipment":"cable","sets":2,"min_reps":10,"max_reps":12,"added_load_percent":0,"rest_seconds":60,"slot":"rope-pushdown","replaced_for":null,"locked":false},{"id":"dead-bug","name":"Dead bug","muscle":"core","equipment":"bodyweight","sets":2,"min_reps":8,"max_reps":10,"added_load_percent":0,"rest_seconds":45,"slot":"dead-bug","replaced_for":null,"locked":false}]}]','{"chest":{"sets":8,"target":8},"back":{"sets":9,"target":9},"shoulders":{"sets":7,"target":7},"quads":{"sets":8,"target":8},"hamstrings":{"sets":6,"target":6},"glutes":{"sets":3,"target":3}}',0);
INSERT INTO "pacer_routines" VALUES(3,X'56E99E947C6CDC805A415E54981DE8E2BD600055D7EF8A34536572EF1E5B4A8A',NULL,'starter','Build muscle at the gym','starter-build-muscle-gym',1,'[{"day":1,"title":"Full body A","exercises":[{"id":"goblet-squat","name":"Goblet squat","muscle":"quads","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":3,"rest_seconds":120,"slot":"goblet-squat","replaced_for":null,"locked":false},{"id":"dumbbell-bench-press","name":"Dumbbell bench press","muscle":"chest","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":3,"rest_seconds":120,"slot":"dumbbell-bench-press","replaced_for":null,"locked":false},{"id":"lat-pulldown","name":"Lat pulldown","muscle":"back","equipment":"cable","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":3,"rest_seconds":90,"slot":"lat-pulldown","replaced_for":null,"locked":false},{"id":"seated-leg-curl","name":"Seated leg curl","muscle":"hamstrings","equipment":"machine","sets":3,"min_reps":10,"max_reps":12,"added_load_percent":3,"rest_seconds":60,"slot":"seated-leg-curl","replaced_for":null,"locked":false},{"id":"lateral-raise","name":"Lateral raise","muscle":"shoulders","equipment":"dumbbell","sets":2,"min_reps":12,"max_reps":15,"added_load_percent":3,"rest_seconds":60,"slot":"lateral-raise","replaced_for":null,"locked":false},{"id":"plank","name":"Plank","muscle":"core","equipment":"bodyweight","sets":2,"seconds":33,"added_load_percent":0,"rest_seconds":45,"slot":"plank","replaced_for":null,"locked":false}]},{"day":3,"title":"Full body B","exercises":[{"id":"dumbbell-romanian-deadlift","name":"Dumbbell Romanian deadlift","muscle":"hamstrings","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":3,"rest_seconds":120,"slot":"dumbbell-romanian-deadlift","replaced_for":null,"locked":false},{"id":"seated-dumbbell-press","name":"Seated dumbbell press","muscle":"shoulders","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":3,"rest_seconds":90,"slot":"seated-dumbbell-press","replaced_for":null,"locked":false},{"id":"seated-cable-row","name":"Seated cable row","muscle":"back","equipment":"cable","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":3,"rest_seconds":90,"slot":"seated-cable-row","replaced_for":null,"locked":false},{"id":"leg-extension","name":"Leg extension","muscle":"quads","equipment":"machine","sets":2,"min_reps":10,"max_reps":15,"added_load_percent":3,"rest_seconds":60,"slot":"leg-extension","replaced_for":null,"locked":false},{"id":"cable-fly","name":"Cable fly","muscle":"chest","equipment":"cable","sets":2,"min_reps":10,"max_reps":15,"added_load_percent":3,"rest_seconds":60,"slot":"cable-fly","replaced_for":null,"locked":false},{"id":"dumbbell-curl","name":"Dumbbell curl","muscle":"biceps","equipment":"dumbbell","sets":2,"min_reps":10,"max_reps":12,"added_load_percent":3,"rest_seconds":60,"slot":"dumbbell-curl","replaced_for":null,"locked":false},{"id":"standing-calf-machine","name":"Standing calf machine","muscle":"calves","equipment":"machine","sets":2,"min_reps":12,"max_reps":15,"added_load_percent":3,"rest_seconds":60,"slot":"standing-calf-machine","replaced_for":null,"locked":false}]},{"day":5,"title":"Full body C","exercises":[{"id":"leg-press","name":"Leg press","muscle":"quads","equipment":"machine","sets":3,"min_reps":10,"max_reps":12,"added_load_percent":3,"rest_seconds":120,"slot":"leg-press","replaced_for":null,"locked":false},{"id":"incline-dumbbell-press","name":"Incline dumbbell press","muscle":"chest","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":3,"rest_seconds":90,"slot":"incline-dumbbell-press","replaced_for":null,"locked":false},{"id":"chest-supported-row","name":"Chest-supported row","muscle":"back","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":3,"rest_seconds":90,"slot":"chest-supported-row","replaced_for":null,"locked":false},{"id":"dumbbell-hip-thrust","name":"Dumbbell hip thrust","muscle":"glutes","equipment":"dumbbell","sets":3,"min_reps":10,"max_reps":12,"added_load_percent":3,"rest_seconds":90,"slot":"dumbbell-hip-thrust","replaced_for":null,"locked":false},{"id":"cable-face-pull","name":"Cable face pull","muscle":"shoulders","equipment":"cable","sets":2,"min_reps":12,"max_reps":15,"added_load_percent":3,"rest_seconds":60,"slot":"cable-face-pull","replaced_for":null,"locked":false},{"id":"rope-pushdown","name":"Rope pushdown","muscle":"triceps","equipment":"cable","sets":2,"min_reps":10,"max_reps":12,"added_load_percent":3,"rest_seconds":60,"slot":"rope-pushdown","replaced_for":null,"locked":false},{"id":"dead-bug","name":"Dead bug","muscle":"core","equipment":"bodyweight","sets":2,"min_reps":9,"max_reps":11,"added_load_percent":0,"rest_seconds":45,"slot":"dead-bug","replaced_for":null,"locked":false}]}]','{"chest":{"sets":8,"target":8},"back":{"sets":9,"target":9},"shoulders":{"sets":7,"target":7},"quads":{"sets":8,"target":8},"hamstrings":{"sets":6,"target":6},"glutes":{"sets":3,"target":3}}',0);
INSERT INTO "pacer_routines" VALUES(4,X'46DA7078C0D067CEC3D3A4EC5109958E7C1BFC484A8957FBF73F904BF93E91DB',NULL,'starter','Build muscle at the gym','starter-build-muscle-gym',1,'[{"day":1,"title":"Full body A","exercises":[{"id":"goblet-squat","name":"Goblet squat","muscle":"quads","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":6,"rest_seconds":120,"slot":"goblet-squat","replaced_for":null,"locked":false},{"id":"dumbbell-bench-press","name":"Dumbbell bench press","muscle":"chest","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":6,"rest_seconds":120,"slot":"dumbbell-bench-press","replaced_for":null,"locked":false},{"id":"lat-pulldown","name":"Lat pulldown","muscle":"back","equipment":"cable","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":6,"rest_seconds":90,"slot":"lat-pulldown","replaced_for":null,"locked":false},{"id":"seated-leg-curl","name":"Seated leg curl","muscle":"hamstrings","equipment":"machine","sets":3,"min_reps":10,"max_reps":12,"added_load_percent":6,"rest_seconds":60,"slot":"seated-leg-curl","replaced_for":null,"locked":false},{"id":"lateral-raise","name":"Lateral raise","muscle":"shoulders","equipment":"dumbbell","sets":2,"min_reps":12,"max_reps":15,"added_load_percent":6,"rest_seconds":60,"slot":"lateral-raise","replaced_for":null,"locked":false},{"id":"plank","name":"Plank","muscle":"core","equipment":"bodyweight","sets":2,"seconds":36,"added_load_percent":0,"rest_seconds":45,"slot":"plank","replaced_for":null,"locked":false}]},{"day":3,"title":"Full body B","exercises":[{"id":"dumbbell-romanian-deadlift","name":"Dumbbell Romanian deadlift","muscle":"hamstrings","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":6,"rest_seconds":120,"slot":"dumbbell-romanian-deadlift","replaced_for":null,"locked":false},{"id":"seated-dumbbell-press","name":"Seated dumbbell press","muscle":"shoulders","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":6,"rest_seconds":90,"slot":"seated-dumbbell-press","replaced_for":null,"locked":false},{"id":"seated-cable-row","name":"Seated cable row","muscle":"back","equipment":"cable","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":6,"rest_seconds":90,"slot":"seated-cable-row","replaced_for":null,"locked":false},{"id":"leg-extension","name":"Leg extension","muscle":"quads","equipment":"machine","sets":2,"min_reps":10,"max_reps":15,"added_load_percent":6,"rest_seconds":60,"slot":"leg-extension","replaced_for":null,"locked":false},{"id":"cable-fly","name":"Cable fly","muscle":"chest","equipment":"cable","sets":2,"min_reps":10,"max_reps":15,"added_load_percent":6,"rest_seconds":60,"slot":"cable-fly","replaced_for":null,"locked":false},{"id":"dumbbell-curl","name":"Dumbbell curl","muscle":"biceps","equipment":"dumbbell","sets":2,"min_reps":10,"max_reps":12,"added_load_percent":6,"rest_seconds":60,"slot":"dumbbell-curl","replaced_for":null,"locked":false},{"id":"standing-calf-machine","name":"Standing calf machine","muscle":"calves","equipment":"machine","sets":2,"min_reps":12,"max_reps":15,"added_load_percent":6,"rest_seconds":60,"slot":"standing-calf-machine","replaced_for":null,"locked":false}]},{"day":5,"title":"Full body C","exercises":[{"id":"leg-press","name":"Leg press","muscle":"quads","equipment":"machine","sets":3,"min_reps":10,"max_reps":12,"added_load_percent":6,"rest_seconds":120,"slot":"leg-press","replaced_for":null,"locked":false},{"id":"incline-dumbbell-press","name":"Incline dumbbell press","muscle":"chest","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":6,"rest_seconds":90,"slot":"incline-dumbbell-press","replaced_for":null,"locked":false},{"id":"chest-supported-row","name":"Chest-supported row","muscle":"back","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":6,"rest_seconds":90,"slot":"chest-supported-row","replaced_for":null,"locked":false},{"id":"dumbbell-hip-thrust","name":"Dumbbell hip thrust","muscle":"glutes","equipment":"dumbbell","sets":3,"min_reps":10,"max_reps":12,"added_load_percent":6,"rest_seconds":90,"slot":"dumbbell-hip-thrust","replaced_for":null,"locked":false},{"id":"cable-face-pull","name":"Cable face pull","muscle":"shoulders","equipment":"cable","sets":2,"min_reps":12,"max_reps":15,"added_load_percent":6,"rest_seconds":60,"slot":"cable-face-pull","replaced_for":null,"locked":false},{"id":"rope-pushdown","name":"Rope pushdown","muscle":"triceps","equipment":"cable","sets":2,"min_reps":10,"max_reps":12,"added_load_percent":6,"rest_seconds":60,"slot":"rope-pushdown","replaced_for":null,"locked":false},{"id":"dead-bug","name":"Dead bug","muscle":"core","equipment":"bodyweight","sets":2,"min_reps":10,"max_reps":12,"added_load_percent":0,"rest_seconds":45,"slot":"dead-bug","replaced_for":null,"locked":false}]}]','{"chest":{"sets":8,"target":8},"back":{"sets":9,"target":9},"shoulders":{"sets":7,"target":7},"quads":{"sets":8,"target":8},"hamstrings":{"sets":6,"target":6},"glutes":{"sets":3,"target":3}}',0);
INSERT INTO "pacer_routines" VALUES(5,X'A14CEC0F94535DD5DA40BEF4892DE0411E1E0B49C803B355495843EE09AB703C',NULL,'customised','Upper and lower: 4 days at the gym','customised-4-days-gym',1,'[{"day":1,"title":"Upper A","exercises":[{"id":"bench-press","name":"Bench press","muscle":"chest","equipment":"barbell","sets":4,"min_reps":6,"max_reps":8,"added_load_percent":0,"rest_seconds":150,"slot":"bench-press","replaced_for":null,"locked":false},{"id":"barbell-row","name":"Barbell row","muscle":"back","equipment":"barbell","sets":4,"min_reps":6,"max_reps":10,"added_load_percent":0,"rest_seconds":120,"slot":"barbell-row","replaced_for":null,"locked":false},{"id":"seated-dumbbell-press","name":"Seated dumbbell press","muscle":"shoulders","equipment":"dumbbell","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":0,"rest_seconds":90,"slot":"seated-dumbbell-press","replaced_for":null,"locked":false},{"id":"lat-pulldown","name":"Lat pulldown","muscle":"back","equipment":"cable","sets":3,"min_reps":8,"max_reps":12,"added_load_percent":0,"rest_seconds":90,"slot":"lat-pulldown","replaced_for":null,"locked":false},{"id":"cable-fly","name":"Cable fly","muscle":"chest","equipment":"cable","sets":2,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":60,"slot":"cable-fly","replaced_for":null,"locked":false},{"id":"dumbbell-curl","name":"Dumbbell curl","muscle":"biceps","equipment":"dumbbell","sets":2,"min_reps":10,"max_reps":12,"added_load_percent":0,"rest_seconds":60,"slot":"dumbbell-curl","replaced_for":null,"locked":false},{"id":"rope-pushdown","name":"Rope pushdown","muscle":"triceps","equipment":"cable","sets":2,"min_reps":10,"max_reps":12,"added_load_percent":0,"rest_seconds":60,"slot":"rope-pushdown","replaced_for":null,"locked":false}]},{"day":2,"title":"Lower A","exercises":[{"id":"band-knee-lockout","name":"Band knee lockout","muscle":"quads","equipment":"band","sets":4,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":60,"slot":"back-squat","replaced_for":"injury","locked":false},{"id":"romanian-deadlift","name":"Romanian deadlift","muscle":"hamstrings","equipment":"barbell","sets":3,"min_reps":8,"max_reps":10,"added_load_percent":0,"rest_seconds":120,"slot":"romanian-deadlift","replaced_for":null,"locked":false},{"id":"straight-leg-raise","name":"Straight-leg raise","muscle":"quads","equipment":"bodyweight","sets":3,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":60,"slot":"dumbbell-lunge","replaced_for":"injury","locked":false},{"id":"hip-abduction-machine","name":"Hip abduction machine","muscle":"glutes","equipment":"machine","sets":3,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":60,"slot":"hip-abduction-machine","replaced_for":null,"locked":false},{"id":"standing-calf-machine","name":"Standing calf machine","muscle":"calves","equipment":"machine","sets":3,"min_reps":10,"max_reps":15,"added_load_percent":0,"rest_seconds":60,"slot":"standing-calf-machine","replaced_for":null,"locked":false},{"id":"plank","name":"Plank","muscle":"core","equipment":"bodyweight","sets":3,"seconds":40,"added_load_percent":0,"rest_seconds":45,"slot":"plank","replaced_for":null,"locked":false}]},{"day":4,"title":"Upper B","exercises":[{"id":"pull-up","name":"Pull-up","muscle":"back","equipment":"bar","sets":3,"min_reps":5,"max_reps":10,"added_load_percent":0,"rest_seconds":120,"slot":"pull-up","replaced_for":null,"locked":false},{"id":"incline-dumbbell-press","name":"Incline dumbbell press","muscle":"chest","equipment":"dumbbell","sets":4,"min_reps":8,"max_reps":12,"added_load_percent":0,"rest_seconds":90,"slot":"incline-dumbbell-press","replaced_for":null,"locked":false},{"id":"seated-cable-row","name":"Seated cable row","muscle":"back","equipment":"cable","sets":3,"min_reps":10,"max_reps":12,"added_load_percent":0,"rest_seconds":90,"slot":"seated-cable-row","replaced_for":null,"locked":false},{"id":"lateral-raise","name":"Lateral raise","muscle":"shoulders","equipment":"dumbbell","sets":3,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":60,"slot":"lateral-raise","replaced_for":null,"locked":false},{"id":"cable-face-pull","name":"Cable face pull","muscle":"shoulders","equipment":"cable","sets":3,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":60,"slot":"cable-face-pull","replaced_for":null,"locked":false},{"id":"hammer-curl","name":"Hammer curl","muscle":"biceps","equipment":"dumbbell","sets":2,"min_reps":10,"max_reps":12,"added_load_percent":0,"rest_seconds":60,"slot":"hammer-curl","replaced_for":null,"locked":false},{"id":"overhead-cable-extension","name":"Overhead cable extension","muscle":"triceps","equipment":"cable","sets":2,"min_reps":10,"max_reps":12,"added_load_percent":0,"rest_seconds":60,"slot":"overhead-cable-extension","replaced_for":null,"locked":false}]},{"day":5,"title":"Lower B","exercises":[{"id":"barbell-hip-thrust","name":"Barbell hip thrust","muscle":"glutes","equipment":"barbell","sets":4,"min_reps":8,"max_reps":12,"added_load_percent":0,"rest_seconds":120,"slot":"barbell-hip-thrust","replaced_for":null,"locked":false},{"id":"band-knee-lockout","name":"Band knee lockout","muscle":"quads","equipment":"band","sets":3,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":60,"slot":"leg-press","replaced_for":"injury","locked":false},{"id":"dumbbell-romanian-deadlift","name":"Dumbbell Romanian deadlift","muscle":"hamstrings","equipment":"dumbbell","sets":4,"min_reps":10,"max_reps":12,"added_load_percent":0,"rest_seconds":60,"slot":"seated-leg-curl","replaced_for":"injury","locked":false},{"id":"straight-leg-raise","name":"Straight-leg raise","muscle":"quads","equipment":"bodyweight","sets":2,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":60,"slot":"leg-extension","replaced_for":"injury","locked":false},{"id":"seated-calf-machine","name":"Seated calf machine","muscle":"calves","equipment":"machine","sets":3,"min_reps":12,"max_reps":15,"added_load_percent":0,"rest_seconds":60,"slot":"seated-calf-machine","replaced_for":null,"locked":false},{"id":"cable-pallof-press","name":"Cable Pallof press","muscle":"core","equipment":"cable","sets":3,"min_reps":10,"max_reps":12,"added_load_percent":0,"rest_seconds":45,"slot":"cable-pallof-press","replaced_for":null,"locked":false}]}]','{"chest":{"sets":10,"target":10},"back":{"sets":13,"target":13},"shoulders":{"sets":9,"target":9},"quads":{"sets":12,"target":12},"hamstrings":{"sets":7,"target":7},"glutes":{"sets":7,"target":7}}',0);
CREATE TABLE pacer_rule_changes (
  rule INTEGER NOT NULL,
  key ANY NOT NULL,
  at INTEGER,
  chain ANY,
  PRIMARY KEY (rule, key)
) STRICT, WITHOUT ROWID;
CREATE TABLE pacer_rule_deadlines (
  id INTEGER PRIMARY KEY,
  rule INTEGER NOT NULL,
  key ANY NOT NULL,
  value INTEGER,
  member INTEGER REFERENCES pacer_members,
  stranger TEXT,
  due_at INTEGER,
  is_aside INTEGER NOT NULL DEFAULT 0,
  turn INTEGER NOT NULL,
  rhythm TEXT,
  revision INTEGER NOT NULL,
  chain TEXT,
  outcome TEXT,
  settled_for INTEGER,
  settled_at INTEGER,
  firings INTEGER NOT NULL DEFAULT 0,
  left_at INTEGER
) STRICT;
INSERT INTO "pacer_rule_deadlines" VALUES(3,1,1,1799923500000,2,NULL,NULL,0,1,NULL,1,NULL,'fired',1799930700000,1799930700000,1,NULL);
INSERT INTO "pacer_rule_deadlines" VALUES(4,1,3,1802075400000,3,NULL,1802082600000,0,0,NULL,1,NULL,NULL,NULL,NULL,0,NULL);
CREATE TABLE pacer_rules (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  job TEXT NOT NULL UNIQUE,
  began_at INTEGER NOT NULL,
  edition TEXT,
  owner TEXT,
  source TEXT,
  keying TEXT,
  shape TEXT,
  timing TEXT,
  revision INTEGER NOT NULL DEFAULT 0,
  fired_through INTEGER,
  rebased_at INTEGER,
  rekeyed_at INTEGER,
  watched_at INTEGER NOT NULL,
  is_absent INTEGER NOT NULL DEFAULT 0,
  scan_phase TEXT,
  scan_key ANY,
  scan_since INTEGER
) STRICT;
INSERT INTO "pacer_rules" VALUES(1,'abandoned-cart',1799053200000,'UKOoLrnsDRjZtKNEU0GRGvrJAq72Q3ftwPDjZqc2YRg= 2025b-835c1ddd1904dd58','2480bb6a-cf73-4d0b-af9c-5f4355615440:16529:1796618:4026531836','shop_carts updated_at','id number','C8rfqSkp8t9lifRUtItdzVECxvSzBQQi9hHxQ6bbnhQ=','2 hours after .updated_at false',1,1799930700000,NULL,NULL,1802075400000,0,NULL,NULL,1799053200000);
CREATE TABLE pacer_run_attempts (
  run INTEGER NOT NULL REFERENCES pacer_runs,
  attempt INTEGER NOT NULL,
  started_at INTEGER NOT NULL,
  finished_at INTEGER NOT NULL,
  state TEXT NOT NULL,
  result TEXT NOT NULL,
  exit_status INTEGER,
  output TEXT NOT NULL,
  PRIMARY KEY (run, attempt)
) STRICT;
INSERT INTO "pacer_run_attempts" VALUES(18,1,1799647200000,1799647200000,'succeeded','reported on the week to 2027-01-11T06:00:00Z',NULL,'from: 2027-01-04T06:00:00Z
to: 2027-01-11T06:00:00Z
active_members: 4
first_sign_ins: 0
resets_requested: 1
resets_completed: 0
reset_percent: 0
reset_median_seconds: -
lockouts: 1
messages_sent: 4
messages_dead: 0
delivery_percent: 100
adherence_percent: -
bookings_requested: 0
bookings_approved: 0
bookings_completed: 0
bookings_cancelled: 0
bookings_rejected: 0
bookings_expired: 0
ratings: 0
average_stars: -
upgrades: 0
');
INSERT INTO "pacer_run_attempts" VALUES(34,1,1800252000000,1800252000000,'succeeded','reported on the week to 2027-01-18T06:00:00Z',NULL,'from: 2027-01-11T06:00:00Z
to: 2027-01-18T06:00:00Z
active_members: 2
first_sign_ins: 0
resets_requested: 0
resets_completed: 0
reset_percent: -
reset_median_seconds: -
lockouts: 0
messages_sent: 5
messages_dead: 0
delivery_percent: 100
adherence_percent: 50
bookings_requested: 0
bookings_approved: 0
bookings_completed: 0
bookings_cancelled: 0
bookings_rejected: 0
bookings_expired: 0
ratings: 0
average_stars: -
upgrades: 0
');
INSERT INTO "pacer_run_attempts" VALUES(44,1,1800856800000,1800856800000,'succeeded','reported on the week to 2027-01-25T06:00:00Z',NULL,'from: 2027-01-18T06:00:00Z
to: 2027-01-25T06:00:00Z
active_members: 1
first_sign_ins: 0
resets_requested: 0
resets_completed: 0
reset_percent: -
reset_median_seconds: -
lockouts: 0
messages_sent: 2
messages_dead: 0
delivery_percent: 100
adherence_percent: -
bookings_requested: 0
bookings_approved: 0
bookings_completed: 0
bookings_cancelled: 0
bookings_rejected: 0
bookings_expired: 0
ratings: 0
average_stars: -
upgrades: 0
');
INSERT INTO "pacer_run_attempts" VALUES(57,1,1801461600000,1801461600000,'succeeded','reported on the week to 2027-02-01T06:00:00Z',NULL,'from: 2027-01-25T06:00:00Z
to: 2027-02-01T06:00:00Z
active_members: 1
first_sign_ins: 0
resets_requested: 0
resets_completed: 0
reset_percent: -
reset_median_seconds: -
lockouts: 0
messages_sent: 2
messages_dead: 0
delivery_percent: 100
adherence_percent: 50
bookings_requested: 0
bookings_approved: 0
bookings_completed: 0
bookings_cancelled: 0
bookings_rejected: 0
bookings_expired: 0
ratings: 0
average_stars: -
upgrades: 1
');
INSERT INTO "pacer_run_attempts" VALUES(83,1,1802066400000,1802066400000,'succeeded','reported on the week to 2027-02-08T06:00:00Z',NULL,'from: 2027-02-01T06:00:00Z
to: 2027-02-08T06:00:00Z
active_members: 1
first_sign_ins: 0
resets_requested: 0
resets_completed: 0
reset_percent: -
reset_median_seconds: -
lockouts: 0
messages_sent: 6
messages_dead: 0
delivery_percent: 100
adherence_percent: -
bookings_requested: 1
bookings_approved: 0
bookings_completed: 0
bookings_cancelled: 0
bookings_rejected: 0
bookings_expired: 1
ratings: 0
average_stars: -
upgrades: 0
');
CREATE TABLE pacer_run_logs (
  run INTEGER NOT NULL,
  attempt INTEGER NOT NULL,
  job TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  finished_at INTEGER NOT NULL,
  PRIMARY KEY (run, attempt)
) STRICT, WITHOUT ROWID;
CREATE TABLE pacer_runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  job TEXT NOT NULL,
  trigger TEXT NOT NULL,
  state TEXT NOT NULL,
  scheduled_at INTEGER NOT NULL,
  run_at INTEGER,
  started_at INTEGER,
  finished_at INTEGER,
  attempt INTEGER NOT NULL DEFAULT 0,
  forgiven_attempts INTEGER NOT NULL DEFAULT 0,
  items INTEGER,
  result TEXT,
  payload TEXT,
  unique_key TEXT,
  owner TEXT,
  child TEXT,
  cancel_reason TEXT
, member INTEGER REFERENCES pacer_members, interruptions INTEGER NOT NULL DEFAULT 0, deaths INTEGER NOT NULL DEFAULT 0, has_effects INTEGER NOT NULL DEFAULT 1, retry_delay INTEGER, timed_at INTEGER, locks TEXT, is_slow INTEGER NOT NULL DEFAULT 0) STRICT;
INSERT INTO "pacer_runs" VALUES(13,'streaks','deadline','succeeded',1799528400000,NULL,1799528400000,1799528400000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(14,'nutrition-notice','deadline','succeeded',1799573400000,NULL,1799573400000,1799573400000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(15,'outbox','deadline','succeeded',1799573400000,NULL,1799573400000,1799573400000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(16,'streaks','deadline','succeeded',1799614800000,NULL,1799614800000,1799614800000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(17,'weekly-summary','deadline','succeeded',1799647200000,NULL,1799647200000,1799647200000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(18,'kpi-report','schedule','succeeded',1799647200000,NULL,1799647200000,1799647200000,1,0,NULL,'reported on the week to 2027-01-11T06:00:00Z',NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,618764,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(19,'outbox','deadline','succeeded',1799647200000,NULL,1799647200000,1799647200000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(20,'nutrition-lock','deadline','succeeded',1799659800000,NULL,1799659800000,1799659800000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(21,'outbox','deadline','succeeded',1799769600000,NULL,1799769600000,1799769600000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(22,'rating-prompt','deadline','succeeded',1799771400000,NULL,1799771400000,1799771400000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(23,'outbox','deadline','succeeded',1799771400000,NULL,1799771400000,1799771400000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(24,'streaks','deadline','succeeded',1799787600000,NULL,1799787600000,1799787600000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(25,'abandoned-cart','deadline','succeeded',1799930700000,NULL,1799930700000,1799930700000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(26,'outbox','deadline','succeeded',1799930700000,NULL,1799930700000,1799930700000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(27,'quota-reset','deadline','succeeded',1799960400000,NULL,1799960400000,1799960400000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(28,'streaks','deadline','succeeded',1799960400000,NULL,1799960400000,1799960400000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(29,'streaks','deadline','succeeded',1800133200000,NULL,1800133200000,1800133200000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(30,'plan-refresh','deadline','succeeded',1800219600000,NULL,1800219600000,1800219600000,1,0,2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(31,'streaks','deadline','succeeded',1800219600000,NULL,1800219600000,1800219600000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(32,'outbox','deadline','succeeded',1800248400000,NULL,1800248400000,1800248400000,1,0,2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(33,'weekly-summary','deadline','succeeded',1800252000000,NULL,1800252000000,1800252000000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(34,'kpi-report','schedule','succeeded',1800252000000,NULL,1800252000000,1800252000000,1,0,NULL,'reported on the week to 2027-01-18T06:00:00Z',NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,717620,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(35,'outbox','deadline','succeeded',1800252000000,NULL,1800252000000,1800252000000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(36,'outbox','deadline','succeeded',1800291600000,NULL,1800291600000,1800291600000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(37,'rating-prompt','deadline','succeeded',1800376200000,NULL,1800376200000,1800376200000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(38,'streaks','deadline','succeeded',1800392400000,NULL,1800392400000,1800392400000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(39,'outbox','deadline','succeeded',1800545100000,NULL,1800545100000,1800545100000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(40,'streaks','deadline','succeeded',1800565200000,NULL,1800565200000,1800565200000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(41,'streaks','deadline','succeeded',1800738000000,NULL,1800738000000,1800738000000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(42,'streaks','deadline','succeeded',1800824400000,NULL,1800824400000,1800824400000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(43,'weekly-summary','deadline','succeeded',1800856800000,NULL,1800856800000,1800856800000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(44,'kpi-report','schedule','succeeded',1800856800000,NULL,1800856800000,1800856800000,1,0,NULL,'reported on the week to 2027-01-25T06:00:00Z',NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,641088,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(45,'outbox','deadline','succeeded',1800856800000,NULL,1800856800000,1800856800000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(46,'plan-generation','deadline','succeeded',1800871200000,NULL,1800871200000,1800871200000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(47,'streaks','deadline','succeeded',1800997200000,NULL,1800997200000,1800997200000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(48,'rating-prompt','deadline','succeeded',1801149900000,NULL,1801149900000,1801149900000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(49,'streaks','deadline','succeeded',1801170000000,NULL,1801170000000,1801170000000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(50,'streaks','deadline','succeeded',1801342800000,NULL,1801342800000,1801342800000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(51,'quota-reset','deadline','succeeded',1801346400000,NULL,1801346400000,1801346400000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(52,'plan-refresh','deadline','succeeded',1801429200000,NULL,1801429200000,1801429200000,1,0,2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(53,'streaks','deadline','succeeded',1801429200000,NULL,1801429200000,1801429200000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(54,'quota-reset','deadline','succeeded',1801440000000,NULL,1801440000000,1801440000000,1,0,3,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(55,'outbox','deadline','succeeded',1801458000000,NULL,1801458000000,1801458000000,1,0,2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(56,'weekly-summary','deadline','succeeded',1801461600000,NULL,1801461600000,1801461600000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(57,'kpi-report','schedule','succeeded',1801461600000,NULL,1801461600000,1801461600000,1,0,NULL,'reported on the week to 2027-02-01T06:00:00Z',NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,616439,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(58,'outbox','deadline','succeeded',1801461600000,NULL,1801461600000,1801461600000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(59,'streaks','deadline','succeeded',1801515600000,NULL,1801515600000,1801515600000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(60,'outbox','deadline','succeeded',1801555200000,NULL,1801555200000,1801555200000,1,0,2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(61,'account-purge','deadline','succeeded',1801558800000,NULL,1801558800000,1801558800000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(62,'reminders','deadline','succeeded',1801584000000,NULL,1801584000000,1801584000000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(63,'outbox','deadline','succeeded',1801584000000,NULL,1801584000000,1801584000000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(64,'coach-slots','deadline','succeeded',1801602000000,NULL,1801602000000,1801602000000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(65,'retention','deadline','succeeded',1801645200000,NULL,1801645200000,1801645200000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(66,'retention','deadline','succeeded',1801674000000,NULL,1801674000000,1801674000000,1,0,2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(67,'plan-generation','deadline','succeeded',1801674000000,NULL,1801674000000,1801674000000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(68,'outbox','deadline','succeeded',1801674000000,NULL,1801674000000,1801674000000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(69,'coach-slots','deadline','succeeded',1801688400000,NULL,1801688400000,1801688400000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(70,'subscription-renewal','deadline','succeeded',1801731600000,NULL,1801731600000,1801731600000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(71,'booking-expiry','deadline','succeeded',1801753200000,NULL,1801753200000,1801753200000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(72,'outbox','deadline','succeeded',1801753200000,NULL,1801753200000,1801753200000,1,0,2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(73,'coach-slots','deadline','succeeded',1801774800000,NULL,1801774800000,1801774800000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(74,'retention','deadline','succeeded',1801774800000,NULL,1801774800000,1801774800000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(75,'retention','deadline','succeeded',1801854000000,NULL,1801854000000,1801854000000,1,0,7,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(76,'retention','deadline','succeeded',1801857600000,NULL,1801857600000,1801857600000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(77,'coach-slots','deadline','succeeded',1801861200000,NULL,1801861200000,1801861200000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(78,'retention','deadline','succeeded',1801940400000,NULL,1801940400000,1801940400000,1,0,2,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(79,'coach-slots','deadline','succeeded',1801947600000,NULL,1801947600000,1801947600000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(80,'retention','deadline','succeeded',1801947600000,NULL,1801947600000,1801947600000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(81,'coach-slots','deadline','succeeded',1802034000000,NULL,1802034000000,1802034000000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(82,'weekly-summary','deadline','succeeded',1802066400000,NULL,1802066400000,1802066400000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(83,'kpi-report','schedule','succeeded',1802066400000,NULL,1802066400000,1802066400000,1,0,NULL,'reported on the week to 2027-02-08T06:00:00Z',NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,683478,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(84,'outbox','deadline','succeeded',1802066400000,NULL,1802066400000,1802066400000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(85,'outbox','deadline','succeeded',1802077200000,NULL,1802077200000,1802077200000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(86,'outbox','deadline','succeeded',1802077200000,NULL,1802077200000,1802077200000,1,0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
INSERT INTO "pacer_runs" VALUES(87,'kpi-report','task','queued',1803081600000,1803081600000,NULL,NULL,0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,1,NULL,NULL,NULL,0);
CREATE TABLE pacer_security_scans (due_at INTEGER PRIMARY KEY) STRICT;
INSERT INTO "pacer_security_scans" VALUES(1802077260000);
CREATE TABLE pacer_sessions (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  member INTEGER NOT NULL REFERENCES pacer_members,
  digest BLOB NOT NULL UNIQUE,
  device TEXT,
  client TEXT,
  must_change_password INTEGER NOT NULL,
  signed_in_at INTEGER NOT NULL,
  last_active_at INTEGER NOT NULL,
  expires_at INTEGER,
  family_digest BLOB,
  refresh_digest BLOB,
  refresh_until INTEGER,
  forget_at INTEGER
, method TEXT) STRICT;
INSERT INTO "pacer_sessions" VALUES(1,6,X'2E1119735B487DF4677EAD311D2953344D6B1FD2A2EF4611E75E25B05FDC5583',NULL,'127.0.0.1',0,1802077200000,1802077200000,1802079000000,NULL,NULL,NULL,NULL,'password');
CREATE TABLE pacer_set_aside (
  source TEXT NOT NULL,
  item INTEGER NOT NULL,
  due_at INTEGER NOT NULL,
  job TEXT NOT NULL,
  member INTEGER REFERENCES pacer_members,
  at INTEGER NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (source, item, due_at)
) STRICT, WITHOUT ROWID;
CREATE TABLE pacer_sign_ins (
  key INTEGER PRIMARY KEY,
  member INTEGER NOT NULL REFERENCES pacer_members,
  at INTEGER NOT NULL,
  method TEXT NOT NULL,
  device TEXT,
  client TEXT
) STRICT;
INSERT INTO "pacer_sign_ins" VALUES(1,6,1802077200000,'password',NULL,'127.0.0.1');
CREATE TABLE pacer_slots (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  member INTEGER NOT NULL REFERENCES pacer_members,
  starts_at INTEGER NOT NULL,
  ends_at INTEGER NOT NULL,
  is_open INTEGER NOT NULL DEFAULT 1,
  UNIQUE (member, starts_at, ends_at)
) STRICT;
INSERT INTO "pacer_slots" VALUES(3,1,1802358000000,1802359800000,1);
INSERT INTO "pacer_slots" VALUES(4,1,1802359800000,1802361600000,1);
INSERT INTO "pacer_slots" VALUES(5,1,1802962800000,1802964600000,1);
INSERT INTO "pacer_slots" VALUES(6,1,1802964600000,1802966400000,1);
INSERT INTO "pacer_slots" VALUES(7,1,1803567600000,1803569400000,1);
INSERT INTO "pacer_slots" VALUES(8,1,1803569400000,1803571200000,1);
INSERT INTO "pacer_slots" VALUES(9,1,1804172400000,1804174200000,1);
INSERT INTO "pacer_slots" VALUES(10,1,1804174200000,1804176000000,1);
CREATE TABLE pacer_streak_days (
  member INTEGER NOT NULL REFERENCES pacer_members,
  kind TEXT NOT NULL,
  day TEXT NOT NULL,
  length INTEGER NOT NULL,
  PRIMARY KEY (member, kind, day)
) STRICT, WITHOUT ROWID;
INSERT INTO "pacer_streak_days" VALUES(4,'workout','2027-01-04',1);
INSERT INTO "pacer_streak_days" VALUES(4,'workout','2027-01-06',2);
INSERT INTO "pacer_streak_days" VALUES(4,'workout','2027-01-08',3);
INSERT INTO "pacer_streak_days" VALUES(4,'workout','2027-01-11',4);
INSERT INTO "pacer_streak_days" VALUES(4,'workout','2027-01-13',5);
INSERT INTO "pacer_streak_days" VALUES(4,'workout','2027-01-15',6);
INSERT INTO "pacer_streak_days" VALUES(4,'workout','2027-01-18',7);
INSERT INTO "pacer_streak_days" VALUES(4,'workout','2027-01-20',8);
INSERT INTO "pacer_streak_days" VALUES(4,'workout','2027-01-22',9);
INSERT INTO "pacer_streak_days" VALUES(4,'workout','2027-01-25',10);
INSERT INTO "pacer_streak_days" VALUES(4,'workout','2027-01-27',11);
INSERT INTO "pacer_streak_days" VALUES(4,'workout','2027-01-29',12);
CREATE TABLE pacer_streaks (
  member INTEGER NOT NULL REFERENCES pacer_members,
  kind TEXT NOT NULL,
  total INTEGER NOT NULL DEFAULT 1,
  best INTEGER NOT NULL DEFAULT 0,
  check_on TEXT NOT NULL,
  check_at INTEGER,
  UNIQUE (member, kind)
) STRICT;
INSERT INTO "pacer_streaks" VALUES(4,'workout',12,12,'2027-02-01',NULL);
CREATE TABLE pacer_subscribers (
  route TEXT PRIMARY KEY,
  last_event INTEGER NOT NULL,
  disabled_at INTEGER
) STRICT, WITHOUT ROWID;
CREATE TABLE pacer_subscriptions (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  cycle TEXT NOT NULL,
  starts_at INTEGER NOT NULL,
  renews_at INTEGER NOT NULL,
  renews_on TEXT NOT NULL,
  renews_time TEXT NOT NULL,
  renews_zone TEXT NOT NULL,
  renews_day INTEGER NOT NULL,
  next_tier TEXT,
  paid_through INTEGER,
  lapses_at INTEGER
, billed_tier TEXT, lapse_warns_at INTEGER, renewal_warns_at INTEGER) STRICT;
INSERT INTO "pacer_subscriptions" VALUES(2,'monthly',1800871200000,1803549600000,'2027-02-25','10:00','UTC',25,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "pacer_subscriptions" VALUES(4,'monthly',1801731600000,1804150800000,'2027-03-04','09:00','UTC',4,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE pacer_summaries (
  member INTEGER PRIMARY KEY REFERENCES pacer_members,
  last_logged_at INTEGER NOT NULL,
  send_on TEXT NOT NULL,
  due_at INTEGER
) STRICT;
INSERT INTO "pacer_summaries" VALUES(4,1801242000000,'2027-02-15',1802671200000);
CREATE TABLE pacer_suppressions (
  channel TEXT NOT NULL,
  address TEXT NOT NULL,
  member INTEGER REFERENCES pacer_members,
  at INTEGER NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (channel, address)
) STRICT, WITHOUT ROWID;
CREATE TABLE pacer_suspicions (digest BLOB NOT NULL UNIQUE, known_until INTEGER NOT NULL) STRICT;
CREATE TABLE pacer_tiers (
  tier TEXT PRIMARY KEY,
  messages INTEGER,
  calls INTEGER,
  call_minutes INTEGER NOT NULL,
  attachments INTEGER NOT NULL,
  nutrition_days INTEGER,
  customised_plan INTEGER NOT NULL
, place INTEGER NOT NULL DEFAULT 0, names TEXT NOT NULL DEFAULT '{}', prices TEXT NOT NULL DEFAULT '{}', limits TEXT NOT NULL DEFAULT '{}', perks TEXT NOT NULL DEFAULT '{}') STRICT, WITHOUT ROWID;
INSERT INTO "pacer_tiers" VALUES('freemium',20,1,15,0,7,0,0,'{"en":"Freemium"}','{}','{}','{}');
INSERT INTO "pacer_tiers" VALUES('premium',200,2,25,1,NULL,1,1,'{"en":"Premium"}','{}','{}','{}');
INSERT INTO "pacer_tiers" VALUES('smart_premium',NULL,4,25,1,NULL,1,2,'{"en":"Smart Premium"}','{}','{}','{}');
CREATE TABLE pacer_tokens (
  key INTEGER PRIMARY KEY AUTOINCREMENT,
  member INTEGER NOT NULL REFERENCES pacer_members,
  purpose TEXT NOT NULL,
  digest BLOB NOT NULL UNIQUE,
  created_at INTEGER NOT NULL,
  ends_at INTEGER NOT NULL,
  ending TEXT NOT NULL DEFAULT 'expired'
, address TEXT, session INTEGER) STRICT;
INSERT INTO "pacer_tokens" VALUES(2,2,'reset',X'06FC0C60A895EC91F2D719650063B1573E01D1236398ABCFC877FA8ACAC9B000',1802077200000,1802080800000,'expired','layla@example.com',NULL);
CREATE TABLE pacer_usage_receipts (
  member INTEGER NOT NULL REFERENCES pacer_members,
  key ANY NOT NULL,
  kind TEXT NOT NULL,
  at INTEGER NOT NULL,
  receipt ANY NOT NULL,
  UNIQUE (member, key)
) STRICT;
INSERT INTO "pacer_usage_receipts" VALUES(6,'one','message',1802077200000,X'01032981A098E6FF689DC602');
CREATE TABLE pacer_zone_changes (
  key INTEGER PRIMARY KEY,
  member INTEGER NOT NULL REFERENCES pacer_members,
  at INTEGER NOT NULL,
  old_zone TEXT NOT NULL,
  new_zone TEXT NOT NULL
) STRICT;
CREATE TABLE shop_carts (
  id INTEGER PRIMARY KEY, user_id TEXT, product TEXT, state TEXT, updated_at TEXT);
INSERT INTO "shop_carts" VALUES(1,'layla','thick yoga mat','open','2027-01-14T10:45:00Z');
INSERT INTO "shop_carts" VALUES(2,'emre','kettlebell','paid','2027-01-14T10:45:00Z');
INSERT INTO "shop_carts" VALUES(3,'omar','skipping rope','open','2027-02-08T08:30:00Z');
CREATE INDEX pacer_runs_by_job ON pacer_runs (job);
CREATE INDEX pacer_runs_queued ON pacer_runs (job, run_at) WHERE state = 'queued';
CREATE INDEX pacer_runs_finished ON pacer_runs (finished_at) WHERE finished_at IS NOT NULL;
CREATE UNIQUE INDEX pacer_runs_once ON pacer_runs (job, scheduled_at)
  WHERE trigger IN ('schedule', 'backfill');
CREATE UNIQUE INDEX pacer_runs_unique ON pacer_runs (job, unique_key) WHERE unique_key IS NOT NULL;
CREATE INDEX pacer_events_by_member ON pacer_events (member);
CREATE INDEX pacer_audit_by_member ON pacer_audit (member) WHERE member IS NOT NULL;
CREATE INDEX pacer_arrivals_rejected ON pacer_arrivals (rejected_at);
CREATE TRIGGER pacer_members_arrive AFTER INSERT ON pacer_inbox_members BEGIN
  REPLACE INTO pacer_arrivals (inbox, entry) VALUES ('members', new.entry);
END;
CREATE TRIGGER pacer_members_leave AFTER DELETE ON pacer_inbox_members BEGIN
  DELETE FROM pacer_arrivals WHERE inbox = 'members' AND entry = old.entry;
END;
CREATE TRIGGER pacer_usage_arrive AFTER INSERT ON pacer_inbox_usage BEGIN
  REPLACE INTO pacer_arrivals (inbox, entry) VALUES ('usage', new.entry);
END;
CREATE TRIGGER pacer_usage_leave AFTER DELETE ON pacer_inbox_usage BEGIN
  DELETE FROM pacer_arrivals WHERE inbox = 'usage' AND entry = old.entry;
END;
CREATE TRIGGER pacer_activity_arrive AFTER INSERT ON pacer_inbox_activity BEGIN
  REPLACE INTO pacer_arrivals (inbox, entry) VALUES ('activity', new.entry);
END;
CREATE TRIGGER pacer_activity_leave AFTER DELETE ON pacer_inbox_activity BEGIN
  DELETE FROM pacer_arrivals WHERE inbox = 'activity' AND entry = old.entry;
END;
CREATE TRIGGER pacer_tasks_arrive AFTER INSERT ON pacer_inbox_tasks BEGIN
  REPLACE INTO pacer_arrivals (inbox, entry) VALUES ('tasks', new.entry);
END;
CREATE TRIGGER pacer_tasks_leave AFTER DELETE ON pacer_inbox_tasks BEGIN
  DELETE FROM pacer_arrivals WHERE inbox = 'tasks' AND entry = old.entry;
END;
CREATE TRIGGER pacer_messages_arrive AFTER INSERT ON pacer_inbox_messages BEGIN
  REPLACE INTO pacer_arrivals (inbox, entry) VALUES ('messages', new.entry);
END;
CREATE TRIGGER pacer_messages_leave AFTER DELETE ON pacer_inbox_messages BEGIN
  DELETE FROM pacer_arrivals WHERE inbox = 'messages' AND entry = old.entry;
END;
CREATE INDEX pacer_runs_failed ON pacer_runs (state) WHERE state = 'failed';
CREATE INDEX pacer_outbox_waiting ON pacer_outbox (route, is_security, due_at)
  WHERE state = 'waiting';
CREATE INDEX pacer_outbox_expiring ON pacer_outbox (expires_at)
  WHERE state = 'waiting' AND expires_at IS NOT NULL;
CREATE INDEX pacer_outbox_owned ON pacer_outbox (owner) WHERE owner IS NOT NULL;
CREATE INDEX pacer_outbox_dead ON pacer_outbox (finished_at) WHERE state = 'dead';
CREATE INDEX pacer_outbox_finished ON pacer_outbox (finished_at);
CREATE INDEX pacer_outbox_by_member ON pacer_outbox (member) WHERE member IS NOT NULL;
CREATE UNIQUE INDEX pacer_outbox_once
  ON pacer_outbox (coalesce(member, 0), kind, dedup_key, route, coalesce(address, ''))
  WHERE dedup_key IS NOT NULL;
CREATE TRIGGER pacer_outbox_forget_attempts AFTER DELETE ON pacer_outbox BEGIN
  DELETE FROM pacer_outbox_attempts WHERE message = old.key;
END;
CREATE INDEX pacer_suppressions_by_member ON pacer_suppressions (member) WHERE member IS NOT NULL;
CREATE TRIGGER pacer_outbox_forget_ticket AFTER DELETE ON pacer_outbox BEGIN
  DELETE FROM pacer_push_tickets WHERE message = old.key;
END;
CREATE UNIQUE INDEX pacer_members_by_email ON pacer_members (email) WHERE email IS NOT NULL;
CREATE UNIQUE INDEX pacer_members_by_phone ON pacer_members (phone) WHERE phone IS NOT NULL;
CREATE INDEX pacer_members_by_coach ON pacer_members (coach) WHERE coach IS NOT NULL;
CREATE INDEX pacer_members_staff ON pacer_members (role) WHERE role != 'member';
CREATE TRIGGER pacer_members_count_up AFTER INSERT ON pacer_members BEGIN
  UPDATE pacer_meta SET value = value + 1 WHERE key = 'members';
END;
CREATE TRIGGER pacer_members_count_down AFTER DELETE ON pacer_members BEGIN
  UPDATE pacer_meta SET value = value - 1 WHERE key = 'members';
END;
CREATE INDEX pacer_push_tokens_by_member ON pacer_push_tokens (member);
CREATE INDEX pacer_overrides_due ON pacer_overrides (expires_at);
CREATE INDEX pacer_overrides_by_member ON pacer_overrides (member, expires_at);
CREATE INDEX pacer_quotas_due ON pacer_quotas (ends_at);
CREATE INDEX pacer_deletions_due ON pacer_deletions (purge_at) WHERE purge_at IS NOT NULL;
CREATE INDEX pacer_deletions_by_reference ON pacer_deletions (reference);
CREATE INDEX pacer_deletions_by_id ON pacer_deletions (id_digest);
CREATE INDEX pacer_deletions_uncleared ON pacer_deletions (purged_at) WHERE leftovers IS NOT NULL;
CREATE INDEX pacer_ages_due ON pacer_ages (of_age_at) WHERE of_age_at IS NOT NULL;
CREATE INDEX pacer_ages_by_guardian ON pacer_ages (guardian_email) WHERE guardian_email IS NOT NULL;
CREATE INDEX pacer_attempts_counting ON pacer_attempts (subject, kind, counts_until);
CREATE INDEX pacer_attempts_by_time ON pacer_attempts (at);
CREATE INDEX pacer_attempts_due ON pacer_attempts (forget_at);
CREATE INDEX pacer_attempts_by_member ON pacer_attempts (member) WHERE member IS NOT NULL;
CREATE INDEX pacer_lockouts_due ON pacer_lockouts (locked_until);
CREATE INDEX pacer_lockouts_by_member ON pacer_lockouts (member) WHERE member IS NOT NULL;
CREATE INDEX pacer_tokens_due ON pacer_tokens (ends_at);
CREATE INDEX pacer_tokens_by_member ON pacer_tokens (member);
CREATE INDEX pacer_sessions_due ON pacer_sessions (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX pacer_sessions_spent ON pacer_sessions (forget_at) WHERE forget_at IS NOT NULL;
CREATE INDEX pacer_sessions_by_member ON pacer_sessions (member);
CREATE UNIQUE INDEX pacer_sessions_by_family ON pacer_sessions (family_digest)
  WHERE family_digest IS NOT NULL;
CREATE INDEX pacer_sign_ins_by_member ON pacer_sign_ins (member);
CREATE UNIQUE INDEX pacer_keys_live ON pacer_keys (name) WHERE revoked_at IS NULL;
CREATE INDEX pacer_receipts_by_member ON pacer_receipts (member) WHERE member IS NOT NULL;
CREATE INDEX pacer_subscriptions_due ON pacer_subscriptions (renews_at);
CREATE INDEX pacer_subscriptions_lapsing ON pacer_subscriptions (lapses_at)
  WHERE lapses_at IS NOT NULL;
CREATE VIEW pacer_view_subscriptions AS
SELECT m.id AS member, m.tier, s.cycle, s.starts_at AS started_at, s.renews_at, s.next_tier,
  s.paid_through, s.lapses_at
FROM pacer_members m JOIN pacer_subscriptions s ON s.member = m.key;
CREATE INDEX pacer_routines_by_member ON pacer_routines (member) WHERE member IS NOT NULL;
CREATE INDEX pacer_plan_rhythms_due ON pacer_plan_rhythms (refresh_at) WHERE refresh_at IS NOT NULL;
CREATE INDEX pacer_plan_requests_due ON pacer_plan_requests (due_at);
CREATE UNIQUE INDEX pacer_coach_plans_by_member ON pacer_coach_plans (member, publish_at IS NULL);
CREATE INDEX pacer_coach_plans_due ON pacer_coach_plans (publish_at) WHERE publish_at IS NOT NULL;
CREATE INDEX pacer_activity_log_by_time ON pacer_activity_log (member, kind, at);
CREATE INDEX pacer_nutrition_due ON pacer_nutrition (locks_at) WHERE locks_at IS NOT NULL;
CREATE INDEX pacer_nutrition_warning ON pacer_nutrition (warns_at) WHERE warns_at IS NOT NULL;
CREATE INDEX pacer_nutrition_plans_by_member ON pacer_nutrition_plans (member);
CREATE INDEX pacer_nutrition_plans_due ON pacer_nutrition_plans (publish_at)
  WHERE publish_at IS NOT NULL;
CREATE INDEX pacer_chats_due ON pacer_chats (silent_at) WHERE silent_at IS NOT NULL;
CREATE INDEX pacer_rating_prompts_due ON pacer_rating_prompts (lapses_at)
  WHERE lapses_at IS NOT NULL;
CREATE INDEX pacer_rating_prompts_open ON pacer_rating_prompts (member, lapses_at)
  WHERE lapses_at IS NOT NULL;
CREATE INDEX pacer_ratings_by_member ON pacer_ratings (member);
CREATE INDEX pacer_ratings_by_coach ON pacer_ratings (coach);
CREATE INDEX pacer_availability_due ON pacer_availability (extends_at);
CREATE INDEX pacer_bookings_by_member ON pacer_bookings (member);
CREATE INDEX pacer_bookings_by_coach ON pacer_bookings (coach);
CREATE INDEX pacer_bookings_by_slot ON pacer_bookings (slot);
CREATE INDEX pacer_bookings_ahead ON pacer_bookings (member, starts_at) WHERE is_ahead = 1;
CREATE INDEX pacer_bookings_expiring ON pacer_bookings (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX pacer_bookings_reminding ON pacer_bookings (reminds_at) WHERE reminds_at IS NOT NULL;
CREATE INDEX pacer_reminders_due ON pacer_reminders (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX pacer_streaks_due ON pacer_streaks (check_at) WHERE check_at IS NOT NULL;
CREATE INDEX pacer_summaries_due ON pacer_summaries (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX pacer_activity_log_oldest ON pacer_activity_log (at);
CREATE INDEX pacer_audit_oldest ON pacer_audit (at);
CREATE INDEX pacer_chats_oldest ON pacer_chats (last_message_at);
CREATE INDEX pacer_rating_prompts_oldest ON pacer_rating_prompts (prompted_at);
CREATE INDEX pacer_ratings_oldest ON pacer_ratings (at);
CREATE INDEX pacer_receipts_oldest ON pacer_receipts (at);
CREATE INDEX pacer_sign_ins_oldest ON pacer_sign_ins (at);
CREATE INDEX pacer_usage_receipts_oldest ON pacer_usage_receipts (at);
CREATE INDEX pacer_chats_with_coach ON pacer_chats (coach);
CREATE INDEX pacer_rating_prompts_about_coach ON pacer_rating_prompts (coach);
CREATE TRIGGER pacer_runs_forget_attempts AFTER DELETE ON pacer_runs BEGIN
  DELETE FROM pacer_run_attempts WHERE run = old.id;
END;
CREATE VIEW pacer_view_members AS
SELECT m.id AS member, m.email, m.phone, m.name, m.zone AS timezone, m.language AS locale, m.tier,
  m.role, m.status, (SELECT id FROM pacer_members WHERE key = m.coach) AS coach, m.joined_at,
  (SELECT renews_at FROM pacer_subscriptions WHERE member = m.key) AS renews_at, m.last_active_at
FROM pacer_members m;
CREATE VIEW pacer_view_quotas AS
SELECT member, messages_used, messages_limit,
  max(0, messages_limit - messages_used) AS messages_remaining,
  calls_used, calls_limit, max(0, calls_limit - calls_used) AS calls_remaining,
  started_at, resets_at, extras_expire_at
FROM (
  SELECT m.id AS member, q.messages AS messages_used, q.calls AS calls_used,
    t.messages + (SELECT coalesce(sum(amount), 0) FROM pacer_overrides
      WHERE member = m.key AND kind = 'messages') AS messages_limit,
    t.calls + (SELECT coalesce(sum(amount), 0) FROM pacer_overrides
      WHERE member = m.key AND kind = 'calls') AS calls_limit,
    (SELECT min(expires_at) FROM pacer_overrides
      WHERE member = m.key AND amount IS NOT NULL) AS extras_expire_at,
    q.starts_at AS started_at, q.ends_at AS resets_at
  FROM pacer_members m
  JOIN pacer_quotas q ON q.member = m.key JOIN pacer_tiers t ON t.tier = m.tier);
CREATE VIEW pacer_view_overrides AS
SELECT o.key AS id, m.id AS member, o.kind, o.amount, o.granted_at, o.expires_at
FROM pacer_members m JOIN pacer_overrides o ON o.member = m.key;
CREATE VIEW pacer_view_lockouts AS
SELECT m.id AS member, l.method, l.locked_at, l.locked_until
FROM pacer_members m JOIN pacer_lockouts l ON l.member = m.key;
CREATE VIEW pacer_view_nutrition AS
SELECT m.id AS member, n.generated_at,
  max(n.expires_at, coalesce((SELECT max(expires_at) FROM pacer_overrides
    WHERE member = m.key AND kind = 'nutrition'), n.expires_at)) AS expires_at
FROM pacer_members m JOIN pacer_nutrition n ON n.member = m.key;
CREATE VIEW pacer_view_plans AS
SELECT m.id AS member, p.number, r.kind, r.title, p.level, p.starts_on, p.starts_at AS started_at,
  (SELECT refresh_at FROM pacer_plan_rhythms WHERE member = m.key) AS refreshes_at,
  p.planned AS workouts_planned, r.workouts
FROM pacer_members m
JOIN pacer_plans p
  ON p.member = m.key AND p.number = (SELECT max(number) FROM pacer_plans WHERE member = m.key)
JOIN pacer_routines r ON r.key = p.routine;
CREATE VIEW pacer_view_rating_prompts AS
SELECT p.key AS id, m.id AS member, (SELECT id FROM pacer_members WHERE key = p.coach) AS coach,
  p.source, p.prompted_at, p.lapses_at
FROM pacer_members m JOIN pacer_rating_prompts p ON p.member = m.key
WHERE p.lapses_at IS NOT NULL;
CREATE VIEW pacer_view_flags AS SELECT flag, enabled FROM pacer_flags;
CREATE VIEW pacer_view_events AS
SELECT e.id, e.type, m.id AS member, e.due_at, e.at, e.data
FROM pacer_events e LEFT JOIN pacer_members m ON m.key = e.member;
CREATE VIEW pacer_view_runs AS
SELECT id, job, trigger AS cause, state, scheduled_at, started_at, finished_at,
  attempt AS attempts, items, result
FROM pacer_runs;
CREATE VIEW pacer_view_tasks AS
SELECT id, job, unique_key, payload, state, scheduled_at, run_at AS next_attempt_at, finished_at,
  attempt AS attempts, result
FROM pacer_runs WHERE trigger = 'task';
CREATE VIEW pacer_view_inbox AS
SELECT id, inbox, entry, CASE WHEN rejected_at IS NULL THEN 'waiting' ELSE 'rejected' END AS state,
  rejected_at, reason
FROM pacer_arrivals;
CREATE INDEX pacer_arrivals_reports ON pacer_arrivals (rejected_at)
  WHERE rejected_at IS NULL AND inbox NOT IN ('tasks', 'messages');
CREATE INDEX pacer_audit_about ON pacer_audit (about) WHERE about IS NOT NULL;
CREATE INDEX pacer_set_aside_by_member ON pacer_set_aside (member) WHERE member IS NOT NULL;
CREATE INDEX pacer_tasks_reported ON pacer_inbox_tasks (CAST(unique_key AS TEXT))
  WHERE unique_key IS NOT NULL;
CREATE VIEW pacer_view_clock AS
SELECT coalesce((SELECT value FROM pacer_meta WHERE key = 'fake_now'),
    CAST((julianday('now') - 2440587.5) * 86400000 AS INTEGER)) AS now,
  coalesce((SELECT value FROM pacer_meta WHERE key = 'sandbox'), 0) AS is_sandbox;
CREATE INDEX pacer_rule_deadlines_by_key ON pacer_rule_deadlines (rule, key, left_at);
CREATE INDEX pacer_rule_deadlines_by_former_value ON pacer_rule_deadlines (rule, key, value)
  WHERE left_at IS NOT NULL;
CREATE INDEX pacer_rule_deadlines_waiting ON pacer_rule_deadlines (rule, due_at)
  WHERE due_at IS NOT NULL AND is_aside = 0;
CREATE INDEX pacer_rule_deadlines_by_member ON pacer_rule_deadlines (member)
  WHERE member IS NOT NULL;
CREATE INDEX pacer_rule_deadlines_by_stranger ON pacer_rule_deadlines (stranger)
  WHERE stranger IS NOT NULL;
CREATE INDEX pacer_rule_deadlines_oldest ON pacer_rule_deadlines (left_at)
  WHERE left_at IS NOT NULL;
CREATE INDEX pacer_set_aside_by_job ON pacer_set_aside (job);
CREATE TRIGGER pacer_set_aside_release AFTER DELETE ON pacer_set_aside
WHEN old.source = 'pacer_rule_deadlines' BEGIN
  INSERT INTO pacer_rule_changes (rule, key)
  SELECT rule, key FROM pacer_rule_deadlines WHERE id = old.item AND is_aside
  ON CONFLICT DO NOTHING;
END;
CREATE INDEX pacer_runs_by_member ON pacer_runs (member) WHERE member IS NOT NULL;
CREATE INDEX pacer_runs_interrupted ON pacer_runs (job)
  WHERE state = 'queued' AND interruptions > 0;
CREATE INDEX pacer_runs_owned ON pacer_runs (state, job) WHERE owner IS NOT NULL;
CREATE INDEX pacer_jobs_paused ON pacer_jobs (name) WHERE paused = 1 OR is_spared = 1;
CREATE INDEX pacer_job_health_recovering ON pacer_job_health (recovers_at)
  WHERE recovers_at IS NOT NULL;
CREATE INDEX pacer_job_health_logs ON pacer_job_health (log_bytes) WHERE log_bytes > 0;
CREATE INDEX pacer_run_logs_by_age ON pacer_run_logs (finished_at);
CREATE INDEX pacer_run_logs_by_job ON pacer_run_logs (job, finished_at);
CREATE TRIGGER pacer_run_logs_follow AFTER DELETE ON pacer_runs BEGIN
  UPDATE pacer_run_logs SET finished_at = 0 WHERE run = old.id;
END;
CREATE INDEX pacer_mail_files_by_member ON pacer_mail_files (member) WHERE member IS NOT NULL;
CREATE INDEX pacer_mail_files_by_address ON pacer_mail_files (address) WHERE member IS NULL;
CREATE INDEX pacer_mail_files_about ON pacer_mail_files (about) WHERE about IS NOT NULL;
CREATE INDEX pacer_outbox_held ON pacer_outbox (obstacle)
  WHERE state = 'waiting' AND obstacle IS NOT NULL;
CREATE INDEX pacer_paid_sends_by_number ON pacer_paid_sends (number, at);
CREATE INDEX pacer_paid_sends_by_time ON pacer_paid_sends (at);
CREATE INDEX pacer_suppressions_newest ON pacer_suppressions (at DESC, address);
CREATE INDEX pacer_outbox_shelved ON pacer_outbox (route) WHERE obstacle = 'removed';
CREATE TRIGGER pacer_outbox_forget_refusal AFTER DELETE ON pacer_outbox BEGIN
  DELETE FROM pacer_outbox_refusals WHERE message = old.key;
END;
CREATE INDEX pacer_push_tickets_due ON pacer_push_tickets (route, is_security, check_at);
CREATE INDEX pacer_members_reported ON pacer_inbox_members (
  iif(typeof(member) = 'real', CAST(CAST(member AS INTEGER) AS TEXT),
    trim(CAST(member AS TEXT), char(9, 10, 11, 12, 13, 32, 133, 160, 8239, 12288))));
CREATE INDEX pacer_usage_reported ON pacer_inbox_usage (
  iif(typeof(member) = 'real', CAST(CAST(member AS INTEGER) AS TEXT),
    trim(CAST(member AS TEXT), char(9, 10, 11, 12, 13, 32, 133, 160, 8239, 12288))));
CREATE INDEX pacer_activity_reported ON pacer_inbox_activity (
  iif(typeof(member) = 'real', CAST(CAST(member AS INTEGER) AS TEXT),
    trim(CAST(member AS TEXT), char(9, 10, 11, 12, 13, 32, 133, 160, 8239, 12288))));
CREATE VIEW pacer_reports (inbox, entry, member) AS
SELECT 'members', entry,
  iif(typeof(member) = 'real', CAST(CAST(member AS INTEGER) AS TEXT),
    trim(CAST(member AS TEXT), char(9, 10, 11, 12, 13, 32, 133, 160, 8239, 12288)))
FROM pacer_inbox_members
UNION ALL
SELECT 'usage', entry,
  iif(typeof(member) = 'real', CAST(CAST(member AS INTEGER) AS TEXT),
    trim(CAST(member AS TEXT), char(9, 10, 11, 12, 13, 32, 133, 160, 8239, 12288)))
FROM pacer_inbox_usage
UNION ALL
SELECT 'activity', entry,
  iif(typeof(member) = 'real', CAST(CAST(member AS INTEGER) AS TEXT),
    trim(CAST(member AS TEXT), char(9, 10, 11, 12, 13, 32, 133, 160, 8239, 12288)))
FROM pacer_inbox_activity;
CREATE VIEW pacer_subjects AS SELECT key, id, zone FROM pacer_members;
CREATE INDEX pacer_outbox_by_address ON pacer_outbox (address)
  WHERE member IS NULL AND channel != 'webhook';
CREATE INDEX pacer_outbox_naming_member ON pacer_outbox (CAST(json_extract(data, '$.member') AS TEXT))
  WHERE instr(data, '"member"') AND json_valid(data);
CREATE INDEX pacer_outbox_naming_coach ON pacer_outbox (CAST(json_extract(data, '$.coach') AS TEXT))
  WHERE instr(data, '"coach"') AND json_valid(data);
CREATE INDEX pacer_outbox_event_naming_coach ON pacer_outbox (CAST(json_extract(data, '$.data.coach') AS TEXT))
  WHERE instr(data, '"coach"') AND json_valid(data);
CREATE INDEX pacer_events_naming_coach ON pacer_events (CAST(json_extract(data, '$.coach') AS TEXT))
  WHERE instr(data, '"coach"') AND json_valid(data);
CREATE INDEX pacer_runs_naming_member ON pacer_runs (CAST(json_extract(payload, '$.member') AS TEXT))
  WHERE instr(payload, '"member"') AND json_valid(payload);
CREATE INDEX pacer_runs_naming_email ON pacer_runs
  (lower(trim(CAST(json_extract(payload, '$.email') AS TEXT))))
  WHERE instr(payload, '"email"') AND json_valid(payload);
CREATE INDEX pacer_runs_naming_phone ON pacer_runs
  ('+' || ltrim(replace(replace(replace(replace(replace(
    CAST(json_extract(payload, '$.phone') AS TEXT), ' ', ''), '-', ''), '(', ''), ')', ''), '.', ''), '+0'))
  WHERE instr(payload, '"phone"') AND json_valid(payload);
CREATE VIEW pacer_view_tiers AS
SELECT tier, messages AS messages_limit, calls AS calls_limit, call_minutes, attachments,
  nutrition_days, customised_plan, place, json_extract(names, '$.en') AS name,
  json_extract(prices, '$.en') AS price, limits, perks
FROM pacer_tiers;
CREATE INDEX pacer_meter_periods_due ON pacer_meter_periods (resets_at) WHERE resets_at IS NOT NULL;
CREATE INDEX pacer_meter_periods_running ON pacer_meter_periods (member, resets_at)
  WHERE resets_at IS NOT NULL;
CREATE INDEX pacer_meter_periods_oldest ON pacer_meter_periods (ends_at);
CREATE VIEW pacer_view_meters AS
SELECT member, meter, used, quota, max(0, quota - used) AS remaining, started_at, resets_at,
  extras_expire_at
FROM (
  SELECT m.id AS member, d.meter, coalesce(p.used, 0) AS used,
    json_extract(t.limits, '$.' || d.meter) + (SELECT coalesce(sum(amount), 0) FROM pacer_overrides
      WHERE member = m.key AND kind = d.meter) AS quota,
    p.starts_at AS started_at, p.ends_at AS resets_at,
    (SELECT min(expires_at) FROM pacer_overrides
      WHERE member = m.key AND kind = d.meter) AS extras_expire_at
  FROM pacer_members m JOIN pacer_tiers t ON t.tier = m.tier JOIN pacer_meters d
  LEFT JOIN pacer_meter_periods p ON p.rowid = (SELECT rowid FROM pacer_meter_periods
    WHERE member = m.key AND meter = d.meter ORDER BY ends_at DESC LIMIT 1)
    AND p.resets_at IS NOT NULL);
CREATE VIEW pacer_view_usage AS
SELECT m.id AS member, 'message' AS meter, starts_at AS started_at, ends_at, messages AS used
FROM pacer_members m JOIN pacer_quota_history ON pacer_quota_history.member = m.key
UNION ALL SELECT m.id, 'call', starts_at, ends_at, calls
FROM pacer_members m JOIN pacer_quota_history ON pacer_quota_history.member = m.key
UNION ALL SELECT m.id, 'message', starts_at, ends_at, messages
FROM pacer_members m JOIN pacer_quotas ON pacer_quotas.member = m.key
UNION ALL SELECT m.id, 'call', starts_at, ends_at, calls
FROM pacer_members m JOIN pacer_quotas ON pacer_quotas.member = m.key
UNION ALL SELECT m.id, meter, starts_at, ends_at, used
FROM pacer_members m JOIN pacer_meter_periods ON pacer_meter_periods.member = m.key;
CREATE INDEX pacer_accounts_by_cost ON pacer_accounts (substr(password_hash, -56, 2))
  WHERE substr(password_hash, -60, 2) = '$2';
CREATE INDEX pacer_accounts_by_work ON pacer_accounts (
  substr(password_hash, 1, instr(password_hash, '$')),
  CAST(substr(password_hash, instr(password_hash, '$') + 1) AS INTEGER))
  WHERE substr(password_hash, 1, 1) IN ('p', 's');
CREATE INDEX pacer_receipts_naming_coach ON pacer_receipts (CAST(json_extract(answer, '$.coach') AS TEXT))
  WHERE instr(answer, '"coach"') AND json_valid(answer);
CREATE INDEX pacer_receipts_naming_member ON pacer_receipts
  (CAST(json_extract(answer, '$.payload.member') AS TEXT))
  WHERE instr(answer, '"payload"') AND json_valid(answer);
CREATE INDEX pacer_receipts_naming_email ON pacer_receipts
  (lower(trim(CAST(json_extract(answer, '$.payload.email') AS TEXT))))
  WHERE instr(answer, '"payload"') AND json_valid(answer);
CREATE INDEX pacer_receipts_naming_phone ON pacer_receipts
  ('+' || ltrim(replace(replace(replace(replace(replace(
    CAST(json_extract(answer, '$.payload.phone') AS TEXT), ' ', ''), '-', ''), '(', ''), ')', ''), '.', ''), '+0'))
  WHERE instr(answer, '"payload"') AND json_valid(answer);
CREATE INDEX pacer_subscriptions_warning_of_lapse ON pacer_subscriptions (lapse_warns_at)
  WHERE lapse_warns_at IS NOT NULL;
CREATE INDEX pacer_subscriptions_warning_of_renewal ON pacer_subscriptions (renewal_warns_at)
  WHERE renewal_warns_at IS NOT NULL;
CREATE INDEX pacer_ratings_new ON pacer_ratings (coach) WHERE is_new;
CREATE INDEX pacer_bookings_asking_due ON pacer_bookings (asks_at) WHERE asks_at IS NOT NULL;
CREATE INDEX pacer_bookings_completing_due ON pacer_bookings (completes_at)
  WHERE completes_at IS NOT NULL;
CREATE VIEW pacer_view_bookings AS
SELECT b.key AS id, m.id AS member, (SELECT id FROM pacer_members WHERE key = b.coach) AS coach,
  b.state, b.requested_at, b.starts_at, b.ends_at, b.link, b.completes_at,
  b.is_assumed AS completed_automatically
FROM pacer_members m JOIN pacer_bookings b ON b.member = m.key;
CREATE INDEX pacer_zone_changes_by_member ON pacer_zone_changes (member);
CREATE INDEX pacer_zone_changes_oldest ON pacer_zone_changes (at);
CREATE INDEX pacer_member_rows_waiting ON pacer_member_rows (waits_for) WHERE waits_for IS NOT NULL;
CREATE INDEX pacer_member_rows_missing ON pacer_member_rows (is_missing) WHERE is_missing = 1;
CREATE TRIGGER pacer_members_wake_rules AFTER INSERT ON pacer_members BEGIN
  INSERT INTO pacer_rule_changes (rule, key)
  SELECT rule, key FROM pacer_rule_deadlines WHERE stranger = new.id ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER pacer_members_move_rules AFTER UPDATE OF zone ON pacer_members
WHEN new.zone != old.zone BEGIN
  INSERT INTO pacer_rule_changes (rule, key)
  SELECT rule, key FROM pacer_rule_deadlines WHERE member = new.key AND +due_at IS NOT NULL
  ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER pacer_rule_1_0_delete AFTER DELETE ON "shop_carts" BEGIN INSERT INTO pacer_rule_changes SELECT 1, old."id", NULL, (SELECT value FROM pacer_meta WHERE key = 'rule_chain') WHERE old."id" IS NOT NULL ON CONFLICT DO NOTHING; END;
CREATE TRIGGER pacer_rule_1_0_insert AFTER INSERT ON "shop_carts" BEGIN INSERT INTO pacer_rule_changes SELECT 1, new."id", NULL, (SELECT value FROM pacer_meta WHERE key = 'rule_chain') WHERE new."id" IS NOT NULL ON CONFLICT DO NOTHING; END;
CREATE TRIGGER pacer_rule_1_0_rekey AFTER UPDATE OF "id", "rowid", "oid", "_rowid_" ON "shop_carts" BEGIN INSERT INTO pacer_rule_changes SELECT 1, old."id", NULL, (SELECT value FROM pacer_meta WHERE key = 'rule_chain') WHERE old."id" IS NOT NULL AND old."id" IS NOT new."id" COLLATE BINARY ON CONFLICT DO NOTHING; END;
CREATE TRIGGER pacer_rule_1_0_update AFTER UPDATE OF "id", "user_id", "state", "updated_at", "rowid", "oid", "_rowid_" ON "shop_carts" BEGIN INSERT INTO pacer_rule_changes SELECT 1, new."id", NULL, (SELECT value FROM pacer_meta WHERE key = 'rule_chain') WHERE new."id" IS NOT NULL ON CONFLICT DO NOTHING; END;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('pacer_rules',1);
INSERT INTO "sqlite_sequence" VALUES('pacer_members',6);
INSERT INTO "sqlite_sequence" VALUES('pacer_events',76);
INSERT INTO "sqlite_sequence" VALUES('pacer_runs',87);
INSERT INTO "sqlite_sequence" VALUES('pacer_outbox',26);
INSERT INTO "sqlite_sequence" VALUES('pacer_tokens',2);
INSERT INTO "sqlite_sequence" VALUES('pacer_rating_prompts',2);
INSERT INTO "sqlite_sequence" VALUES('pacer_audit',7);
INSERT INTO "sqlite_sequence" VALUES('pacer_slots',10);
INSERT INTO "sqlite_sequence" VALUES('pacer_bookings',1);
INSERT INTO "sqlite_sequence" VALUES('pacer_sessions',1);
INSERT INTO "sqlite_sequence" VALUES('pacer_overrides',1);
COMMIT;
