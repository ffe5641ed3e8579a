package dev.podbroker.server;

import dev.podbroker.catalog.Refusal;
import dev.podbroker.catalog.RefusedException;
import dev.podbroker.logs.Inspector;
import dev.podbroker.logs.LogQuery;
import dev.podbroker.logs.SessionEvent;
import dev.podbroker.logs.SessionLog;
import dev.podbroker.session.SessionKey;
import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import reactor.core.publisher.Mono;

/** The work that a gateway may not do itself, and the way from a gateway to a controller that does it. */
@Configuration(proxyBeanMethods = false)
class ChannelConfiguration {
    @Bean
    Inspector inspector() {
        RefusedException none = new RefusedException(
                new Refusal(Refusal.Kind.CONFLICT, "NoController", "Logs and events are not available."));
        return new Inspector() {
            @Override
            public Mono<SessionLog> log(SessionKey key, LogQuery query) {
                return Mono.error(none);
            }

            @Override
            public Mono<List<SessionEvent>> events(SessionKey key) {
                return Mono.error(none);
            }
        };
    }
}
