package dev.podbroker.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.testing.Client.Reply;

final class Problems {
    private Problems() {}

    static Reply assertProblem(Reply reply, int status, String reason) {
        assertThat(reply.status()).as("%s", reply).isEqualTo(status);
        assertThat(reply.header("Content-Type")).isEqualTo("application/problem+json");
        assertThat(reply.json().path("status").asInt()).isEqualTo(status);
        assertThat(reply.field("reason")).isEqualTo(reason);
        assertThat(reply.field("detail")).isNotBlank();
        return reply;
    }
}
