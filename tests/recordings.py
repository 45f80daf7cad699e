"""Rewrites a recording with the MCAP library alone, as other tools do."""

from mcap.reader import make_reader
from mcap.writer import Writer


def rewritten(source, target, change=None, change_metadata=None, **options):
    """`change` takes a topic, a step and a message; `change_metadata`, a name and its values."""
    with source.open("rb") as old, target.open("wb") as new:
        reader, writer, channels = make_reader(old), Writer(new, **options), {}
        writer.start()
        for each in reader.iter_attachments():
            writer.add_attachment(0, 0, each.name, each.media_type, each.data)
        for schema, channel, message in reader.iter_messages():
            if channel.topic not in channels:
                number = writer.register_schema(schema.name, schema.encoding, schema.data)
                channels[channel.topic] = writer.register_channel(channel.topic, "cdr", number)
            data = change(channel.topic, message.sequence, message.data) if change else message.data
            if data is not None:
                writer.add_message(
                    channels[channel.topic], message.log_time, data, 0, message.sequence
                )
        for each in reader.iter_metadata():
            values = change_metadata(each.name, each.metadata) if change_metadata else each.metadata
            writer.add_metadata(each.name, values)
        writer.finish()
    return target
