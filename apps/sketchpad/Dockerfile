FROM eclipse-temurin:25-jdk

COPY Sketchpad.java /app/
COPY page /app/page
RUN install -d -o 1000 -g 1000 /home/user

USER 1000:1000
ENV HOME=/home/user BROKER_HOST=0.0.0.0 BROKER_PORT=8080
EXPOSE 8080
CMD ["java", "/app/Sketchpad.java"]
