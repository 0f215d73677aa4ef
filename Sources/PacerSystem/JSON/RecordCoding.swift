/// Fields by name, such as an object's or a row's, from which a struct can be decoded.
package protocol RecordSource {
  func isNull(_ name: String) throws -> Bool
  func value<Value: Decodable>(_ type: Value.Type, named name: String) throws -> Value
}

extension RecordSource {
  package func decode<Value: Decodable>(_ type: Value.Type = Value.self) throws -> Value {
    try Value(from: RecordDecoder(source: self))
  }
}

extension Decodable {
  /// For a source that has the value as JSON.
  package static func reading(_ json: (any JSONCodable.Type) throws -> JSON) throws -> Self {
    guard let type = self as? any JSONCodable.Type,
      let value = try type.init(json: json(type)) as? Self
    else { throw Failure.work("\(Self.self) has no JSON") }
    return value
  }
}

extension CodingKey {
  /// `startsAt` is `starts_at`, and `messageID` is `message_id`.
  fileprivate var fieldName: String {
    let name: String = stringValue
    return String(unsafeUninitializedCapacity: 2 * name.utf8.count) { buffer in
      var (count, wasCapital): (Int, Bool) = (0, false)
      for byte in name.utf8 {
        let isCapital: Bool = byte.isCapital
        if isCapital && !wasCapital {
          buffer[count] = UInt8(ascii: "_")
          count += 1
        }
        buffer[count] = isCapital ? byte | 0x20 : byte
        (count, wasCapital) = (count + 1, isCapital)
      }
      return count
    }
  }
}

/// The compiler's own `Codable` for a struct asks only for a keyed container and its values.
private func unsupported() -> Never { preconditionFailure("a record must be a plain struct") }

private struct RecordDecoder: Decoder {
  let source: any RecordSource

  var codingPath: [any CodingKey] { [] }
  var userInfo: [CodingUserInfoKey: Any] { [:] }

  func container<Key>(keyedBy type: Key.Type) -> KeyedDecodingContainer<Key> {
    KeyedDecodingContainer(Fields(source: source))
  }

  func unkeyedContainer() -> any UnkeyedDecodingContainer { unsupported() }
  func singleValueContainer() -> any SingleValueDecodingContainer { unsupported() }

  private struct Fields<Key: CodingKey>: KeyedDecodingContainerProtocol {
    let source: any RecordSource

    var codingPath: [any CodingKey] { [] }
    var allKeys: [Key] { [] }

    func contains(_ key: Key) -> Bool { true }
    func decodeNil(forKey key: Key) throws -> Bool { try source.isNull(key.fieldName) }

    func decode<Value: Decodable>(_ type: Value.Type, forKey key: Key) throws -> Value {
      try source.value(type, named: key.fieldName)
    }

    func nestedContainer<Inner>(keyedBy: Inner.Type, forKey: Key) -> KeyedDecodingContainer<Inner> {
      unsupported()
    }

    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedDecodingContainer { unsupported() }
    func superDecoder() -> any Decoder { unsupported() }
    func superDecoder(forKey key: Key) -> any Decoder { unsupported() }
  }
}

final class RecordEncoder: Encoder {
  private(set) var fields: [JSON.Field] = []

  var codingPath: [any CodingKey] { [] }
  var userInfo: [CodingUserInfoKey: Any] { [:] }

  func container<Key>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
    KeyedEncodingContainer(Fields(encoder: self))
  }

  func unkeyedContainer() -> any UnkeyedEncodingContainer { unsupported() }
  func singleValueContainer() -> any SingleValueEncodingContainer { unsupported() }

  private func add(_ json: JSON, as key: some CodingKey, _ placement: FieldPlacement = .always) {
    switch placement {
    case .inline: fields += json.fields
    case .unlessNull where json == .null: break
    case .always, .unlessNull: fields.append(JSON.Field(key.fieldName, json))
    }
  }

  private struct Fields<Key: CodingKey>: KeyedEncodingContainerProtocol {
    let encoder: RecordEncoder

    var codingPath: [any CodingKey] { [] }

    func encodeNil(forKey key: Key) { encoder.add(.null, as: key) }

    func encode<Value: Encodable>(_ value: Value, forKey key: Key) throws {
      guard let value = value as? any JSONCodable else { throw Failure.work(key.stringValue) }
      encoder.add(value.json, as: key, type(of: value).placement)
    }

    // These spare the commonest types a cast.
    func encode(_ value: Bool, forKey key: Key) { encoder.add(value.json, as: key) }
    func encode(_ value: Int, forKey key: Key) { encoder.add(value.json, as: key) }
    func encode(_ value: String, forKey key: Key) { encoder.add(value.json, as: key) }

    // The standard library's own forms of these would leave a nil out.
    func encodeIfPresent(_ value: Bool?, forKey key: Key) { encoder.add(value.json, as: key) }
    func encodeIfPresent(_ value: Int?, forKey key: Key) { encoder.add(value.json, as: key) }
    func encodeIfPresent(_ value: Int64?, forKey key: Key) { encoder.add(value.json, as: key) }
    func encodeIfPresent(_ value: Double?, forKey key: Key) { encoder.add(value.json, as: key) }
    func encodeIfPresent(_ value: String?, forKey key: Key) { encoder.add(value.json, as: key) }

    func encodeIfPresent<Value: Encodable>(_ value: Value?, forKey key: Key) throws {
      if let value { try encode(value, forKey: key) } else { encodeNil(forKey: key) }
    }

    func nestedContainer<Inner>(keyedBy: Inner.Type, forKey: Key) -> KeyedEncodingContainer<Inner> {
      unsupported()
    }

    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer { unsupported() }
    func superEncoder() -> any Encoder { unsupported() }
    func superEncoder(forKey key: Key) -> any Encoder { unsupported() }
  }
}
