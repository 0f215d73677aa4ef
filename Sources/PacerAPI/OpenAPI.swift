import PacerHTTP
import PacerSystem

/// The route table as an OpenAPI 3.0 document.
enum OpenAPI {
  static let endpoint: Endpoint = Endpoint(.get, "/openapi.json", "This document", access: .anyone)
  {
    _ in document
  }

  private static var document: JSON {
    var paths: JSON = [:]
    for endpoint in API.endpoints where !endpoint.traits.contains(.page) {
      paths[endpoint.path][endpoint.method.rawValue] = operation(for: endpoint)
    }
    let bearer: JSON = ["type": "http", "scheme": "bearer"]
    return [
      "openapi": "3.0.3", "info": ["title": "Pacer", "version": "1"] as JSON, "paths": paths,
      "components": [
        "securitySchemes": ["bearer": bearer] as JSON,
        "schemas": ["Problem": schema(of: problem)] as JSON,
      ] as JSON,
    ]
  }

  private static let problem: [Parameter] = [
    .text("type", "A URI for the code").required,
    .text("title", "For the member, in their language").required,
    Parameter("status", .integer, "The HTTP status").required,
    .text("code", "Stable, for programs").required,
    .text("detail", "For the developer, in English").required,
  ]

  private static func operation(for endpoint: Endpoint) -> JSON {
    var success: JSON = ["description": Response.phrase(for: endpoint.status)]
    if endpoint.status != 204 {
      success["content"] = content("application/json", ["type": "object"])
    }
    let failure: JSON = [
      "description": "A problem",
      "content": content("application/problem+json", ["$ref": "#/components/schemas/Problem"]),
    ]
    var operation: JSON = [
      "summary": endpoint.summary, "x-access": endpoint.access.rawValue,
      "security": endpoint.access == .anyone ? [] : [["bearer": JSON.array([])] as JSON],
      "parameters": parameters(of: endpoint),
      "responses": [String(endpoint.status): success, "default": failure] as JSON,
    ]
    let isOpen: Bool = endpoint.traits.contains(.openBody)
    if isOpen || !endpoint.body.isEmpty {
      let body: JSON = schema(of: endpoint.body).merging(["additionalProperties": isOpen])
      operation["requestBody"] = [
        "required": endpoint.body.contains(where: \.isRequired),
        "content": content("application/json", body),
      ]
    }
    return operation
  }

  private static func parameters(of endpoint: Endpoint) -> [JSON] {
    let inPath: [Parameter] = endpoint.pathParameters.map {
      .text($0, $0 == "id" ? "The member's id, or 'me' in a session" : "The \($0)").required
    }
    let key: Parameter = .text(
      "Idempotency-Key", "A repeat with this key gets the first answer again")
    let places: [(String, [Parameter])] = [
      ("path", inPath), ("query", endpoint.query),
      ("header", endpoint.traits.contains(.idempotent) ? [key] : []),
    ]
    return places.flatMap { place, parameters in
      parameters.map {
        ["name": $0.name, "in": place, "required": $0.isRequired, "schema": $0.schema]
      }
    }
  }

  private static func schema(of fields: [Parameter]) -> JSON {
    var schema: JSON = [
      "type": "object", "properties": JSON.object(fields.map { JSON.Field($0.name, $0.schema) }),
    ]
    let required: [String] = fields.filter(\.isRequired).map(\.name)
    if !required.isEmpty { schema["required"] = required.json }
    return schema
  }

  private static func content(_ type: String, _ schema: JSON) -> JSON {
    [type: ["schema": schema] as JSON]
  }
}
