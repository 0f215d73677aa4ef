import PacerHTTP
import PacerSystem

/// The route table as an OpenAPI 3.0 document.
struct OpenAPI {
  struct Document: Record {
    let openapi: String
    let info: [String: String]
    let paths: [String: JSON]
    let components: [String: JSON]

    static let schemaName: String = "OpenAPIDocument"
  }

  static let endpoint: Endpoint = .init(
    "getOpenAPI", .get, "/openapi.json", "This document", access: .anyone
  ) { exchange in
    var writer = OpenAPI()
    return try writer.document(
      of: exchange.api.groups.filter { exchange.backend.settings.groups.contains($0.tag) })
  }

  /// The named objects that have been referred to so far.
  private var components: [String: (schema: Schema, written: JSON)] = [:]

  private mutating func document(of groups: [EndpointGroup]) throws -> Document {
    var paths: [String: JSON] = [:]
    for group in groups {
      for endpoint in group.endpoints {
        paths[endpoint.path, default: [:]][endpoint.method.rawValue] = try operation(
          for: endpoint, tag: group.tag.rawValue)
      }
    }
    let bearer: JSON = ["type": "http", "scheme": "bearer"]
    return Document(
      openapi: "3.0.3", info: ["title": "Pacer", "version": "1"], paths: paths,
      components: [
        "securitySchemes": ["bearer": bearer], "schemas": components.mapValues(\.written).json,
      ])
  }

  private mutating func operation(for endpoint: Endpoint, tag: String) throws -> JSON {
    let success: JSON = [
      "description": Response.phrase(for: endpoint.status),
      "content": content("application/json", try written(endpoint.result.schema)),
    ]
    let failure: JSON = [
      "description": "A problem",
      "content": content("application/problem+json", try written(Problem.Body.schema)),
    ]
    var operation: JSON = [
      "operationId": endpoint.id, "tags": [tag], "summary": endpoint.summary,
      "x-access": endpoint.access.rawValue, "x-support": endpoint.isForSupport,
      "security": endpoint.access == .anyone ? [] : [["bearer": JSON.array([])] as JSON],
      "parameters": try parameters(of: endpoint),
      "responses": [String(endpoint.status): success, "default": failure] as JSON,
    ]
    if endpoint.traits.contains(.mayUpdate) {
      operation["responses"]["200"] = success.merging(["description": Response.phrase(for: 200)])
    }
    let isOpen: Bool = endpoint.traits.contains(.openBody)
    if isOpen || !endpoint.body.isEmpty {
      let required: [String] = endpoint.body.filter(\.isRequired).map(\.name)
      let body: JSON = object(
        try endpoint.body.map { JSON.Field($0.name, try written($0)) }, required: required)
      operation["requestBody"] = [
        "required": !required.isEmpty,
        "content": content("application/json", body.merging(["additionalProperties": isOpen])),
      ]
    }
    return operation
  }

  private mutating func parameters(of endpoint: Endpoint) throws -> [JSON] {
    let inPath: [Parameter] = endpoint.pathParameters.map {
      .text($0, $0 == "id" ? "The member's id, or 'me' in a session" : "The \($0)").required
    }
    let key: Parameter = .text(
      "Idempotency-Key", "A repeat with this key gets the first answer again")
    let places: [(String, [Parameter])] = [
      ("path", inPath), ("query", endpoint.query),
      ("header", endpoint.traits.contains(.idempotent) ? [key] : []),
    ]
    return try places.flatMap { place, parameters in
      try parameters.map {
        ["name": $0.name, "in": place, "required": $0.isRequired, "schema": try written($0)]
      }
    }
  }

  private mutating func written(_ parameter: Parameter) throws -> JSON {
    let limits: JSON =
      parameter.range.map { ["minimum": $0.lowerBound, "maximum": $0.upperBound] } ?? [:]
    return try written(parameter.schema).merging(["description": parameter.help]).merging(limits)
  }

  private mutating func written(_ schema: Schema) throws -> JSON {
    let type: JSON = ["type": schema.typeName]
    switch schema {
    case .any: return ["nullable": true]
    case .boolean, .integer, .number, .string(nil, _): return type
    case .string(let format, _): return type.merging(["format": format])
    case .choice(let words): return type.merging(["enum": words])
    case .array(let element): return type.merging(["items": try written(element)])
    case .nullable(.choice(let words)):
      return type.merging(["enum": words.map(\.json) + [.null], "nullable": true])
    case .nullable(let inner):
      // Whatever stands beside a $ref is ignored.
      let value: JSON = try inner.name == nil ? written(inner) : ["allOf": [written(inner)]]
      return value.merging(["nullable": true])
    case .object(let name?, let properties, let others):
      if components[name] == nil {
        components[name] = (schema, try written(.object(name: nil, properties, others: others)))
      }
      guard components[name]?.schema == schema else {
        throw Failure.work("two records are called \(name)", remedy: "Give one a schemaName.")
      }
      return ["$ref": "#/components/schemas/\(name)"]
    case .object(nil, let properties, let others):
      var result: JSON = object(
        try properties.map { JSON.Field($0.name, try written($0.schema)) },
        required: properties.filter(\.isRequired).map(\.name))
      if let others { result["additionalProperties"] = try written(others) }
      return result
    }
  }

  private func object(_ properties: [JSON.Field], required: [String]) -> JSON {
    let schema: JSON = ["type": "object", "properties": JSON.object(properties)]
    return required.isEmpty ? schema : schema.merging(["required": required])
  }

  private func content(_ type: String, _ schema: JSON) -> JSON {
    [type: ["schema": schema] as JSON]
  }
}
