import PacerSystem
import Testing

@Suite struct SemaphoreTests {
  @Test func waitersAreServedInOrderAndNoneIsOvertaken() throws {
    let (semaphore, served) = (Semaphore(3), Mailbox<Int>())
    semaphore.acquire(2)
    for (index, amount) in [3, 1].enumerated() {
      try Thread.detach {
        semaphore.acquire(amount)
        served.post(amount)
        semaphore.release(amount)
      }
      while semaphore.waiterCount <= index { Thread.sleep(microseconds: 100) }
    }
    semaphore.release(2)
    #expect([served.take(), served.take()] == [3, 1])
  }

  @Test func oneThatGivesUpTakesNothingAndLeavesTheQueue() {
    let semaphore = Semaphore(2)
    semaphore.acquire()
    #expect(!semaphore.acquire(2, withinMilliseconds: 1))
    #expect(semaphore.acquire(1, withinMilliseconds: 0))
    #expect(!semaphore.acquire(1, withinMilliseconds: 0))
  }
}
