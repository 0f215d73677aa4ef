import Synchronization

/// A series' labels, in order.
package struct Labels: Hashable, Sendable, ExpressibleByDictionaryLiteral {
  fileprivate let text: String

  package init(dictionaryLiteral pairs: (String, String)...) {
    text = pairs.map { "\($0)=\(Self.quoted($1))" }.joined(separator: ",")
  }

  fileprivate func braced(adding extra: String? = nil) -> String {
    [text.nonEmpty, extra].compactMap { $0 }.joined(separator: ",").nonEmpty.map { "{\($0)}" } ?? ""
  }

  private static func quoted(_ value: String) -> String {
    let isPlain: Bool = value.utf8.allSatisfy { $0 != 0x22 && $0 != 0x5C && $0 != 0x0A }
    if isPlain { return "\"\(value)\"" }
    return "\""
      + value.replacing("\\", with: #"\\"#).replacing("\"", with: #"\""#).replacing(
        "\n", with: #"\n"#) + "\""
  }
}

/// Prometheus's text format.
package enum Exposition {
  package static func gauge(_ name: String, _ help: String, _ series: [(Labels, Double)]) -> String
  {
    family(name, "gauge", help, series.map { "\(name)\($0.braced()) \($1)" })
  }

  fileprivate static func family(_ name: String, _ type: String, _ help: String, _ lines: [String])
    -> String
  {
    (["# HELP \(name) \(help)", "# TYPE \(name) \(type)"] + lines).joined(separator: "\n") + "\n"
  }
}

/// What a counter or a histogram is called, and what it measures.
package struct Metric: Sendable {
  let name: String
  let help: String

  package init(_ name: String, _ help: String) {
    self.name = name
    self.help = help
  }
}

/// The counters and histograms of the work on one store, since it was opened.
package final class Metrics: Sendable {
  private let counters: Mutex<[String: Counter]> = .init([:])
  private let histograms: Mutex<[String: Histogram]> = .init([:])

  package init() {}

  package func counter(_ metric: Metric) -> Counter {
    counters.withLock { $0.value(for: metric.name) { Counter(metric) } }
  }

  package func histogram(_ metric: Metric) -> Histogram {
    histograms.withLock { $0.value(for: metric.name) { Histogram(metric) } }
  }
}

extension Dictionary {
  /// Adds the value if the key has none yet.
  package mutating func value(for key: Key, orAdding make: () throws -> Value) rethrows -> Value {
    if let known = self[key] { return known }
    let new: Value = try make()
    self[key] = new
    return new
  }
}

package final class Counter: Sendable {
  private let name: String
  private let help: String
  private let totals: Mutex<[Labels: Int]> = .init([:])

  fileprivate init(_ metric: Metric) { (name, help) = (metric.name, metric.help) }

  package func add(_ amount: Int = 1, _ labels: Labels) {
    totals.withLock { $0[labels, default: 0] += amount }
  }

  package var exposition: String {
    let lines: [String] = totals.withLock { $0 }.map { "\(name)\($0.braced()) \($1)" }
    return Exposition.family(name, "counter", help, lines.sorted())
  }
}

/// Of durations.
package final class Histogram: Sendable {
  private struct Series {
    var counts: [Int] = Array(repeating: 0, count: bounds.count + 1)
    var sum: Double = 0
  }

  private static let bounds: [Double] = [0.001, 0.005, 0.01, 0.025, 0.05, 0.25, 1, 5, 60, 3600]

  private let name: String
  private let help: String
  private let series: Mutex<[Labels: Series]> = .init([:])

  fileprivate init(_ metric: Metric) { (name, help) = (metric.name, metric.help) }

  package func observe(microseconds: Int, _ labels: Labels = [:]) {
    observe(seconds: Double(microseconds) / 1e6, labels)
  }

  package func observe(seconds: Double, _ labels: Labels = [:]) {
    let bucket: Int = Self.bounds.firstIndex { seconds <= $0 } ?? Self.bounds.count
    series.withLock {
      $0[labels, default: Series()].counts[bucket] += 1
      $0[labels]?.sum += seconds
    }
  }

  package var exposition: String {
    let bounds: [String] = Self.bounds.map { String($0) } + ["+Inf"]
    let lines: [String] = series.withLock { $0 }.sorted { $0.key.text < $1.key.text }.flatMap {
      labels, series in
      var total: Int = 0
      let buckets: [String] = zip(bounds, series.counts).map { bound, count in
        total += count
        return "\(name)_bucket\(labels.braced(adding: "le=\"\(bound)\"")) \(total)"
      }
      return buckets + [
        "\(name)_sum\(labels.braced()) \(series.sum)", "\(name)_count\(labels.braced()) \(total)",
      ]
    }
    return Exposition.family(name, "histogram", help, lines)
  }
}
