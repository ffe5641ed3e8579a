package dev.podbroker.server;

import dev.podbroker.settings.LogFormat;
import java.util.Map;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.boot.context.logging.LoggingApplicationListener;
import org.springframework.context.ApplicationListener;
import org.springframework.core.Ordered;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Turns {@code broker.log-format} into Spring Boot's own setting, after the files are read and before logging starts. */
final class JsonLogs implements ApplicationListener<ApplicationEnvironmentPreparedEvent>, Ordered {

    @Override
    public int getOrder() {
        return LoggingApplicationListener.DEFAULT_ORDER - 1;
    }

    @Override
    public void onApplicationEvent(ApplicationEnvironmentPreparedEvent event) {
        ConfigurableEnvironment environment = event.getEnvironment();
        // A value that is neither is reported with the other settings.
        if (environment.getProperty("broker.log-format", "").strip().equalsIgnoreCase(LogFormat.JSON.name())) {
            // Last, so that an admin can still choose another of Spring Boot's formats.
            environment
                    .getPropertySources()
                    .addLast(
                            new MapPropertySource("jsonLogs", Map.of("logging.structured.format.console", "logstash")));
            Thread.setDefaultUncaughtExceptionHandler((thread, failure) ->
                    LoggerFactory.getLogger(JsonLogs.class).error("The thread {} failed", thread.getName(), failure));
        }
    }
}
