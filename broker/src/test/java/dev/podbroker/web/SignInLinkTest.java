package dev.podbroker.web;

import static dev.podbroker.web.Problems.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.identity.TokenSignIn;
import dev.podbroker.testing.Client.Reply;
import dev.podbroker.testing.LocalBroker;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignInLinkTest {
    @Test
    void theRightLinkEarnsACookieAndAWrongOneDoesNot(@TempDir Path folder) throws IOException {
        try (LocalBroker broker = new LocalBroker(folder)) {
            Reply wrong = assertProblem(broker.client().get(TokenSignIn.PATH + "?token=wrong"), 401, "WrongToken");
            Reply right = broker.client().visit(broker.signInLink());

            assertThat(wrong.header("Set-Cookie")).isNull();
            assertThat(right.status()).isEqualTo(302);
            assertThat(right.header("Location")).isEqualTo("/");
            String cookie = right.header("Set-Cookie").split(";", 2)[0];
            assertThat(broker.client()
                            .with("Cookie", cookie)
                            .get("/api/v1/apps")
                            .status())
                    .isEqualTo(200);
        }
    }
}
