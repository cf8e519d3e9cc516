"""This module holds the style sheet that gives the window's controls their look.

A word after a dollar sign is a field of `theme.Colours`, the theme's `name`, or `icons`, which is the folder of the
small pictures that Qt can only take from files. An object name such as `primary` chooses a control's variant.
"""

from string import Template

STYLE_SHEET = Template("""
QLabel#muted { color: $muted; }
QLabel#heading { font-weight: 600; }
QLabel#channel { font-weight: 600; color: $accent; }
QLabel#title { font-size: 24px; font-weight: 600; }
QLabel#fault { color: $illegible; }
QLabel#unsaved { background: $changed; border-radius: 4px; padding: 1px 8px; }
QFrame#card { background: $base; border-bottom: 1px solid $rule; }
QFrame#notice { background: $base; border: 1px solid $doubtful; border-radius: 8px; }
QFrame#offer { background: $base; border: 1px solid $accent; border-radius: 8px; }
QFrame#welcome { background: $base; }
QToolTip { background: $base; color: $text; border: 1px solid $border; padding: 4px 6px; }

QPushButton { background: $base; border: 1px solid $border; border-radius: 6px; padding: 5px 12px; }
QPushButton:hover { background: $hover; }
QPushButton:pressed, QPushButton:checked { background: $selected; border-color: $accent; }
QPushButton:focus { border: 2px solid $accent; padding: 4px 11px; outline: none; }
QPushButton:disabled { background: transparent; border-color: $rule; }
QPushButton:flat { background: transparent; border-color: transparent; }
QPushButton:flat:hover { background: $hover; }
QPushButton:flat:checked, QPushButton:flat:focus { background: $selected; border-color: $accent; }
QPushButton#primary:enabled { background: $accent; border-color: $accent; color: $base; }
QPushButton#primary:enabled:hover, QPushButton#primary:enabled:focus { border-color: $text; }
QPushButton#menu { padding: 5px 22px; }
QPushButton#menu:focus { padding: 4px 21px; }
QPushButton#menu::menu-indicator {
    image: url("$icons/arrow-down.svg"); width: 12px; height: 12px; margin: 0 6px; subcontrol-position: center right;
}
QPushButton#small { padding: 1px 10px; }
QPushButton#small::menu-indicator { width: 0; }
QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }
QDialogButtonBox QPushButton { min-width: 56px; }

QToolButton { background: transparent; border: 1px solid transparent; border-radius: 6px; padding: 3px; }
QToolButton:hover { background: $hover; }
QToolButton:pressed, QToolButton:checked { background: $selected; border-color: $accent; }
QToolButton:focus { border-color: $accent; }
QToolBar { background: $window; border: none; border-bottom: 1px solid $rule; padding: 0 6px; spacing: 2px; }
QToolBar::separator { background: $rule; width: 1px; margin: 8px 5px; }
QToolButton#character { padding: 0; }
QToolButton#view {
    border: none; border-radius: 0; border-bottom: 3px solid transparent; padding: 5px 6px 3px 6px; color: $muted;
}
QToolButton#view:hover { color: $text; }
QToolButton#view:checked { background: $base; border-bottom-color: $accent; color: $text; }
QToolButton#view:disabled { color: $disabled; }

QMenuBar { background: $window; }
QMenuBar::item { background: transparent; padding: 3px 9px; border-radius: 4px; }
QMenuBar::item:selected { background: $hover; }
QMenu { background: $base; border: 1px solid $border; padding: 4px; }
QMenu::item { padding: 3px 20px; border-radius: 4px; }
QMenu::item:selected { background: $selected; color: $text; }
QMenu::item:disabled { color: $disabled; }
QMenu::separator { height: 1px; background: $rule; margin: 3px 6px; }
QMenu::indicator { width: 14px; height: 14px; left: 6px; }
QMenu::indicator:checked { image: url("$icons/tick-on-$name.svg"); }

QLineEdit, QSpinBox, QComboBox { background: $base; border: 1px solid $border; border-radius: 6px; padding: 4px 6px; }
QLineEdit:focus, QSpinBox:focus, QComboBox:focus { border: 2px solid $accent; padding: 3px 5px; }
QLineEdit:disabled, QSpinBox:disabled, QComboBox:disabled { background: transparent; border-color: $rule; }
QComboBox { combobox-popup: 0; }
QComboBox::drop-down, QSpinBox::up-button, QSpinBox::down-button { border: none; width: 22px; }
QComboBox::down-arrow, QSpinBox::down-arrow { image: url("$icons/arrow-down.svg"); width: 12px; height: 12px; }
QSpinBox::up-arrow { image: url("$icons/arrow-up.svg"); width: 12px; height: 12px; }
QCheckBox, QRadioButton { spacing: 8px; }
QCheckBox::indicator, QRadioButton::indicator, QTableView::indicator, QTreeView::indicator {
    width: 14px; height: 14px; background: $base; border: 1px solid $muted; border-radius: 4px;
}
QCheckBox::indicator:checked, QTableView::indicator:checked, QTreeView::indicator:checked {
    image: url("$icons/tick-on-$name.svg");
}
QCheckBox::indicator:disabled { background: transparent; border-color: $rule; }
QRadioButton::indicator { border-radius: 8px; }
QRadioButton::indicator:checked { width: 6px; height: 6px; border: 5px solid $accent; }

QTabWidget::pane { border: none; border-top: 1px solid $rule; }
QTabBar::tab { color: $muted; border-bottom: 2px solid transparent; padding: 5px 12px; }
QTabBar::tab:hover { background: $hover; }
QTabBar::tab:selected { color: $text; border-bottom-color: $accent; }

QTableView, QTreeView, QPlainTextEdit, QTextBrowser { background: $base; border: 1px solid $rule; }
QTableView, QTreeView { gridline-color: $rule; selection-background-color: $selected; selection-color: $text; }
QTableView:focus, QTreeView:focus, QPlainTextEdit:focus { border-color: $accent; }
QTreeView::item { padding: 4px; }
QTreeView::item:selected { background: $selected; color: $text; }
QHeaderView::section {
    background: $base; color: $muted; border: none; border-bottom: 1px solid $rule; padding: 5px 8px;
}
QListView#plain { background: transparent; border: none; }
QTextEdit#editor { border: none; background: $base; }

QScrollBar { background: transparent; }
QScrollBar:vertical { width: 12px; }
QScrollBar:horizontal { height: 12px; }
QScrollBar::handle { background: $border; border-radius: 3px; margin: 3px; }
QScrollBar::handle:hover { background: $muted; }
QScrollBar::handle:vertical { min-height: 32px; }
QScrollBar::handle:horizontal { min-width: 32px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QAbstractScrollArea::corner { background: transparent; border: none; }
QSplitter::handle { background: transparent; }
QSplitter::handle:hover { background: $rule; }
QSlider::groove:horizontal { height: 4px; background: $rule; border-radius: 2px; }
QSlider::handle:horizontal { width: 12px; margin: -4px 0; background: $accent; border-radius: 6px; }
QProgressBar { background: $rule; border: none; border-radius: 3px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }
QStatusBar::item { border: none; }
""")
