/// What can go wrong. Each is counted when it strikes, not when it is planned.
enum Fault: String, CaseIterable {
  case crashBeforeCommit, crashAfterCommit, crashBeforeSend, crashAfterSend, kill, powerCut
  case shutdown, appLock, busy, readError, writeError, syncError, diskFull
  case providerRetry, providerWait, providerDown, providerRefusal, providerBounce, providerTimeout
  case clockBack, clockAhead, clockWild, outage, secondScheduler
}
