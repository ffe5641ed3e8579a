package dev.podbroker.server;

import dev.podbroker.channel.Channel;
import dev.podbroker.channel.Handler;
import dev.podbroker.kubernetes.KubernetesBackend;
import dev.podbroker.local.LocalBackend;
import dev.podbroker.logs.AppHistory;
import dev.podbroker.logs.Inspections;
import dev.podbroker.logs.Inspector;
import dev.podbroker.logs.LogSource;
import dev.podbroker.session.Backend;
import dev.podbroker.session.SessionIndex;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Both ends of the operations that look at logs, events and revisions. */
@Configuration(proxyBeanMethods = false)
class InspectionConfiguration {
    @Bean
    Inspections inspections(Backend backend, SessionIndex index) {
        LogSource source =
                backend instanceof KubernetesBackend cluster ? cluster.logs() : ((LocalBackend) backend).logs();
        return new Inspections(index, backend.instances(), source);
    }

    @Bean
    Handler<?, ?> logsHandler(Inspections inspections) {
        return inspections.logs();
    }

    @Bean
    Handler<?, ?> eventsHandler(Inspections inspections) {
        return inspections.events();
    }

    @Bean
    Handler<?, ?> revisionsHandler(Backend backend) {
        return AppHistory.handler(backend.store());
    }

    @Bean
    Inspector inspector(Channel channel) {
        return Inspections.over(channel);
    }

    @Bean
    AppHistory appHistory(Channel channel) {
        return new AppHistory(channel);
    }
}
