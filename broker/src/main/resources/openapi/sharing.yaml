paths:
  /api/v1/sessions/{app}/shares:
    parameters: [{$ref: "#/components/parameters/app"}, {$ref: "#/components/parameters/name"}]
    get:
      operationId: listShares
      summary: Who may enter a session, and who is there
      responses: {"200": {$ref: "#/components/responses/Sharing"}}
    post:
      operationId: share
      summary: Lets a user or a group in, or changes their time
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              description: Has either a user or a group.
              required: []
              additionalProperties: false
              properties: {user: {type: string}, group: {type: string}, lifetime: {type: string, default: 8h}}
      responses: {"200": {$ref: "#/components/responses/Sharing"}}
    delete:
      operationId: revokeShare
      summary: Revokes the share of a user or of a group
      parameters:
        - {name: user, in: query, description: The guest's address., schema: {type: string}}
        - {name: group, in: query, description: The group's name., schema: {type: string}}
      responses: {"200": {$ref: "#/components/responses/Sharing"}}
  /api/v1/shared:
    get:
      operationId: listInvitations
      summary: Up to 200 sessions that are shared with the caller
      responses:
        "200":
          description: The sessions.
          content:
            application/json:
              schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Invitation"}}}}
components:
  responses:
    Sharing:
      description: The session's shares.
      content: {application/json: {schema: {$ref: "#/components/schemas/Sharing"}}}
  schemas:
    Sharing:
      type: object
      properties:
        url: {type: string, description: The link to pass on.}
        items:
          type: array
          items:
            type: object
            properties:
              user: {type: [string, "null"]}
              group: {type: [string, "null"]}
              until: {type: string, format: date-time}
        connected: {type: array, items: {type: string}, description: The guests who are there now.}
    Invitation:
      type: object
      properties:
        app: {type: string}
        displayName: {type: string}
        name: {type: [string, "null"]}
        owner: {type: string}
        phase: {$ref: "#/components/schemas/Phase"}
        url: {type: string}
        until: {type: string, format: date-time}
