paths:
  /api/v1/apps:
    get:
      operationId: listApps
      summary: The apps that the caller may launch
      responses:
        "200":
          description: The apps.
          content:
            application/json:
              schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/App"}}}}
components:
  schemas:
    App:
      type: object
      properties:
        name: {type: string}
        displayName: {type: string}
        description: {type: [string, "null"]}
        icon: {type: [string, "null"], description: The address of an image.}
        metadata: {type: object, additionalProperties: {type: string}}
        nodeTiers: {type: array, description: Those that the caller may use., items: {$ref: "#/components/schemas/AppTier"}}
        defaultTier: {type: [string, "null"]}
        defaultTag: {type: [string, "null"]}
        tags: {type: array, items: {type: string}, x-optional: true, description: "What the registry lists, if it was asked."}
        params: {type: array, items: {$ref: "#/components/schemas/AppParam"}}
        writable:
          type: object
          description: What the caller may choose.
          properties: {nodeTier: {type: boolean}, imageTag: {type: boolean}}
        ready: {type: boolean, description: Whether a session can start.}
        reason: {type: [string, "null"], description: "Why not, in one word."}
        message: {type: [string, "null"]}
    AppTier:
      type: object
      properties:
        name: {type: string}
        resources:
          type: object
          properties:
            requests: {type: object, additionalProperties: {type: string}}
            limits: {type: object, additionalProperties: {type: string}}
        costPerHour: {type: [number, "null"]}
    AppParam:
      type: object
      properties:
        name: {type: string}
        displayName: {type: string}
        type: {type: string, enum: [string, bool]}
        default: {type: string}
        regexp: {type: [string, "null"], description: An RE2 pattern that the whole value must match.}
        writable: {type: boolean}
