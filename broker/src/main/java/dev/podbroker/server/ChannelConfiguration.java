package dev.podbroker.server;

import dev.podbroker.channel.Channel;
import dev.podbroker.channel.ChannelPort;
import dev.podbroker.channel.Desk;
import dev.podbroker.channel.Handler;
import dev.podbroker.channel.RemoteLine;
import dev.podbroker.session.Backend;
import dev.podbroker.settings.BrokerSettings;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Clock;
import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** The way from a gateway to a controller, for the work that a gateway may not do itself. */
@Configuration(proxyBeanMethods = false)
@Import({InspectionConfiguration.class, HomesConfiguration.class})
class ChannelConfiguration {
    @Bean
    Channel.Line line(BrokerSettings settings, Backend backend, List<Handler<?, ?>> handlers, Clock clock) {
        if (settings.runs(BrokerSettings.Role.CONTROLLER)) {
            return new Desk(handlers, backend.ready()::isDone);
        }
        URI url = settings.channel().url();
        return url == null ? RemoteLine.none() : new RemoteLine(url, backend.keys(), clock);
    }

    @Bean
    Channel channel(Channel.Line line) {
        return new Channel(line);
    }

    @Bean
    AutoCloseable channelPort(BrokerSettings settings, Backend backend, Channel.Line line, Clock clock) {
        Integer port = settings.channel().port();
        if (port == null || !(line instanceof Desk desk)) {
            return () -> {};
        }
        return new ChannelPort(
                new InetSocketAddress(settings.bind(), port), desk, backend.keys(), backend.ready()::isDone, clock);
    }
}
