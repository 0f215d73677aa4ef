"""A SQLAlchemy app with its default settings. Each argument after the file is one step."""

import sys
from datetime import date, datetime, timedelta

import sqlalchemy as sa
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column

engine = sa.create_engine(f"sqlite:///{sys.argv[1]}")
session = Session(engine)


class Base(DeclarativeBase):
    pass


class Cart(Base):
    __tablename__ = "carts"
    id: Mapped[int] = mapped_column(primary_key=True)
    state: Mapped[str] = mapped_column(sa.String(10), default="open")
    updated_at: Mapped[datetime]
    ends_on: Mapped[date] = mapped_column(default=date(2027, 1, 12))


def at(hour):
    return datetime(2027, 1, 10, hour) - timedelta(microseconds=1)


def create():
    Base.metadata.create_all(engine)


def insert(id, hour):
    session.add(Cart(id=id, updated_at=at(hour)))


def edit(id, hour):
    session.get(Cart, id).updated_at = at(hour)


def delete(id):
    session.delete(session.get(Cart, id))


def postpone(first, hours):
    rows = session.execute(sa.select(Cart.id, Cart.updated_at).where(Cart.id >= first))
    later = [{"id": id, "updated_at": time + timedelta(hours=hours)} for id, time in rows]
    session.execute(sa.update(Cart), later)


def rebuild():
    with engine.begin() as connection:
        operations = Operations(MigrationContext.configure(connection))
        with operations.batch_alter_table("carts") as table:
            table.alter_column("state", type_=sa.String(20))


for step in sys.argv[2:]:
    name, *numbers = step.split()
    globals()[name](*map(int, numbers))
    session.commit()
