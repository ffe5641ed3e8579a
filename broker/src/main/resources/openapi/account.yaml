paths:
  /api/v1/me:
    get:
      operationId: getMe
      summary: Who the caller is
      responses:
        "200": {description: The caller., content: {application/json: {schema: {$ref: "#/components/schemas/Me"}}}}
  /api/v1/tokens:
    get:
      operationId: listTokens
      summary: The caller's personal tokens
      responses: {"200": {$ref: "#/components/responses/Tokens"}}
    post:
      operationId: createToken
      summary: Makes a personal token
      description: A token cannot make another.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              additionalProperties: false
              properties: {name: {type: string, maxLength: 63}, lifetime: {type: string, default: 30d}}
      responses:
        "200":
          description: The token, which is shown only this once.
          content:
            application/json:
              schema:
                type: object
                properties: {name: {type: string}, expiresAt: {type: string, format: date-time}, token: {type: string}}
  /api/v1/tokens/{name}:
    delete:
      operationId: revokeToken
      summary: Revokes a personal token
      parameters: [{name: name, in: path, required: true, description: The token's name., schema: {type: string}}]
      responses: {"200": {$ref: "#/components/responses/Tokens"}}
components:
  responses:
    Tokens:
      description: The caller's tokens.
      content:
        application/json:
          schema: {type: object, properties: {items: {type: array, items: {$ref: "#/components/schemas/Token"}}}}
  schemas:
    Me:
      type: object
      properties:
        user: {type: string}
        id: {type: string}
        groups: {type: array, items: {type: string}}
        staleGroups: {type: array, items: {type: string}, description: Those that count again after a new sign-in.}
        admin: {type: boolean}
    Token:
      type: object
      properties:
        name: {type: string}
        createdAt: {type: string, format: date-time}
        expiresAt: {type: string, format: date-time}
