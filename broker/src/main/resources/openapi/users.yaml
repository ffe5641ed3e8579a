paths:
  /api/v1/admin/users:
    get:
      operationId: listUsers
      summary: For admins, the users that match
      parameters:
        - {name: q, in: query, description: A part of the address., schema: {type: string}}
        - {name: state, in: query, description: Only users in this state., schema: {type: string, enum: [active, suspended]}}
        - $ref: "#/components/parameters/page"
        - name: pageSize
          in: query
          description: The most items in a reply.
          schema: {type: integer, minimum: 1, maximum: 10000, default: 200}
      responses:
        "200":
          description: The users, and how many match in all.
          content:
            application/json:
              schema:
                type: object
                properties:
                  items: {type: array, items: {$ref: "#/components/schemas/User"}}
                  total: {type: integer}
                  page: {type: integer}
                  pageSize: {type: integer}
  /api/v1/admin/users/{address}/{action}:
    post:
      operationId: actOnUser
      summary: For admins, changes a user's standing
      description: After a 409 with the reason StillStopping, ask again.
      parameters:
        - {name: address, in: path, required: true, description: The user's address., schema: {type: string}}
        - name: action
          in: path
          required: true
          description: What to do.
          schema: {type: string, enum: [suspend, resume, sign-out, relink, reset, rename]}
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: []
              additionalProperties: false
              properties: {to: {type: string, description: "For rename, the new address."}}
      responses:
        "200": {description: The user., content: {application/json: {schema: {$ref: "#/components/schemas/User"}}}}
components:
  schemas:
    User:
      type: object
      properties:
        user: {type: string}
        id: {type: string}
        groups: {type: array, items: {type: string}}
        groupsConfirmedAt: {type: [string, "null"], format: date-time}
        issuer: {type: [string, "null"]}
        subject: {type: [string, "null"]}
        suspended: {type: boolean}
        movingTo: {type: [string, "null"], description: The new address during a rename.}
        tokens: {type: integer}
        sessions: {type: integer}
