paths:
  /api/v1/admin/homes:
    get:
      operationId: listHomes
      summary: For admins, everybody's homes, those of deleted apps and sessions too
      description: The list may be 5 s old. If it cannot be read whole, the reply is 503.
      parameters:
        - {name: q, in: query, description: "Words that must all be in the owner, the location or the session's name.", schema: {type: string}}
        - {name: user, in: query, description: The owner's address., schema: {type: string}}
        - {name: app, in: query, description: The app's name., schema: {type: string}}
        - {name: state, in: query, description: "One or more states, with commas between.", schema: {type: string}, example: "AppDeleted,SessionDeleted"}
        - {name: unusedFor, in: query, description: Leaves out those whose last use is later or not known., schema: {type: string}, example: 90d}
        - {name: sort, in: query, schema: {enum: [user, -user, app, -app, size, -size, usedAt, -usedAt], default: user}}
        - {name: page, in: query, schema: {type: integer, minimum: 1, default: 1}}
        - {name: pageSize, in: query, schema: {type: integer, minimum: 1, maximum: 10000, default: 50}}
      responses:
        "200":
          description: One page. A page past the end is empty.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/AdminHome"}}
                  total: {type: integer}
                  bytes: {type: integer, description: Of all that match.}
                  page: {type: integer}
                  pageSize: {type: integer}
  /api/v1/admin/homes/dry-run:
    post:
      operationId: planPurge
      summary: For admins, what a purge of these homes would delete
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, additionalProperties: false, properties: {uids: {$ref: "#/components/schemas/HomeUids"}}}
      responses:
        "200":
          description: Nothing has been deleted.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/AdminHome"}, description: Those that would be deleted.}
                  bytes: {type: integer}
                  kept: {type: array, items: {$ref: "#/components/schemas/PurgeOutcome"}}
                  confirm: {type: [string, "null"], description: Lets the caller purge exactly these items within 15 minutes.}
  /api/v1/admin/homes/purge:
    post:
      operationId: purgeHomes
      summary: For admins, deletes the homes that a dry run listed
      description: Audited, and safe to repeat. A home that is in use, or has been since the dry run, is kept.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties: {uids: {$ref: "#/components/schemas/HomeUids"}, confirm: {type: string}}
      responses:
        "200":
          description: What became of each.
          content:
            application/json:
              schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/PurgeOutcome"}}}}
components:
  schemas:
    HomeUids: {type: array, items: {type: string}, minItems: 1, maxItems: 500}
    AdminHome:
      type: object
      properties:
        uid: {type: string}
        location: {type: string, description: "The claim's namespace and name, or in local mode the folder's name."}
        session: {type: string, description: The session's id.}
        app: {type: string}
        name: {type: [string, "null"], description: That of a named session.}
        user: {type: [string, "null"]}
        state: {enum: [InUse, Idle, AppDeleted, SessionDeleted, Deleting]}
        bytes: {type: [integer, "null"], description: "What the claim can hold, or in local mode what the folder does."}
        createdAt: {type: string, format: date-time}
        usedAt: {type: [string, "null"], format: date-time, description: Null once the session is deleted.}
    PurgeOutcome:
      type: object
      properties:
        uid: {type: string}
        location: {type: [string, "null"]}
        outcome: {enum: [deleted, gone, inUse, used, failed, notTried]}
        detail: {type: string}
